#pragma once

#include "evolve/embryo/settings.hpp"
#include "runtime/embryo/simulator.hpp"

namespace neurula::evolve {

using Alleles = std::vector<uint8_t>;

/// How a fixed number of alleles stands for a network.
class Encoding {
 public:
  virtual ~Encoding() = default;

  /// How many values each of a genotype's alleles can have.
  const std::vector<uint8_t>& choices() const { return choices_; }
  size_t allelesInGene() const { return allelesInGene_; }
  float mutationRate() const { return mutationRate_; }

  /// The genotype that a search is to start from, where it has one.
  virtual std::optional<Alleles> ancestor() const { return std::nullopt; }

  /// One for each seed, grown by a scenario's simulator.
  virtual std::vector<embryo::Network> develop(const Alleles& alleles, embryo::Simulator& simulator,
                                               std::span<const uint64_t> seeds) const = 0;
  /// The text of a genome file. Genes that change no network, in any of the scenarios, are left out.
  virtual std::string print(const Alleles& alleles,
                            std::span<const std::unique_ptr<embryo::Simulator>> simulators) const = 0;

 protected:
  std::vector<uint8_t> choices_;
  size_t allelesInGene_ = 1;
  float mutationRate_ = 0;
};

/// Bowers and Bullinaria's operons: each gene is one guard and one command. With an `ancestor`, a gene may
/// also be the ancestor's in that place, as it is written. `engine` must outlive it.
std::unique_ptr<Encoding> makeOperons(const EmbryoSettings& settings, ir::Periphery periphery,
                                      std::optional<ir::Genome> ancestor, const Engine& engine);

/// Their control: a hidden layer that is split between the arrays of outputs, with no growth.
std::unique_ptr<Encoding> makeDirectEncoding(const EmbryoSettings& settings);

}  // namespace neurula::evolve
