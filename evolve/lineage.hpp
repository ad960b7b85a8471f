#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace neurula::evolve {

/// One link in the chain from a founder to an individual.
struct Descent {
  uint32_t epoch = 0;
  uint32_t island = 0;
  float fitness = 0;
  uint32_t genes = 0;
  uint32_t changes = 0;  ///< A bit for each kind of change that was made. The search names them.
  uint32_t omitted = 0;  ///< How many links before this one have been forgotten.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(epoch, island, fitness, genes, changes, omitted);
  }
};

/// A chain of bounded length. When it is full, the oldest link that did not raise the fitness is forgotten.
class Lineage {
 public:
  void extend(const Descent& descent);
  /// Gives the last link, which is the individual itself, a fitness that has since been measured.
  void correctLast(float fitness) {
    if (!links_.empty()) links_.back().fitness = fitness;
  }
  std::span<const Descent> links() const { return links_; }
  /// Whether `extend` could have made it.
  bool isValid() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(links_);
  }

 private:
  std::vector<Descent> links_;
};

}  // namespace neurula::evolve
