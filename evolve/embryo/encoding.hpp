#pragma once

#include "evolve/embryo/settings.hpp"
#include "runtime/embryo/nursery.hpp"

namespace neurula::evolve {

using Alleles = std::vector<uint8_t>;

/// How a fixed number of alleles stands for a network. One thread uses it at a time.
class Encoding {
 public:
  virtual ~Encoding() = default;

  /// How many values each of a genotype's alleles can have.
  const std::vector<uint8_t>& choices() const { return choices_; }
  size_t allelesInGene() const { return allelesInGene_; }
  float mutationRate() const { return mutationRate_; }

  /// One for each seed.
  virtual std::vector<embryo::Network> develop(const Alleles& alleles, std::span<const uint64_t> seeds) = 0;
  /// The text of a genome file. Genes that change none of the networks of `seeds` are left out.
  virtual std::string print(const Alleles& alleles, std::span<const uint64_t> seeds) = 0;

 protected:
  std::vector<uint8_t> choices_;
  size_t allelesInGene_ = 1;
  float mutationRate_ = 0;
};

/// Bowers and Bullinaria's operons: each gene is one guard and one command. The arguments must outlive it.
std::unique_ptr<Encoding> makeOperons(const EmbryoSettings& settings, embryo::Nursery& nursery,
                                      const Engine& engine);
/// Their control: a hidden layer that is split between the arrays of outputs, with no growth.
std::unique_ptr<Encoding> makeDirectEncoding(const EmbryoSettings& settings, const embryo::World& world);

}  // namespace neurula::evolve
