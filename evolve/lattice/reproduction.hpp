#pragma once

#include "evolve/breeding/breeder.hpp"
#include "evolve/lattice/individual.hpp"
#include "evolve/lattice/settings.hpp"

namespace neurula::evolve {

/// How many lives without a gain a population waits before it starts afresh. Runs tend to finish early or to
/// stall for long, so each restart gets more time.
inline uint64_t patienceAfter(uint32_t restarts, const LatticeSettings& settings) {
  return uint64_t{settings.restartAfter} * (2 + restarts) / 2;
}

/// Makes the default method's next genome: each ancestor, then founders, and then children of the parents
/// that it is given. It passes over those that are not worth a life.
class Reproduction {
 public:
  static constexpr size_t kSeenSlots = 8192;

  /// What it keeps from one genome to the next. A population that starts afresh clears the first two.
  struct Memory {
    /// Part of the hashes of genomes that have lived, in `kSeenSlots` slots. A new one takes the slot of an
    /// old one.
    std::vector<uint32_t>& seen;
    uint32_t& founders;  ///< How many there have been, with the ancestors.
    const OperatorRecord& operators;
  };

  /// Draws a parent. It gives null while there is none.
  using Selector = std::function<const Individual*()>;

  struct Child {
    Offspring offspring;
    ir::Genome optimised;                ///< As `Evaluator::optimised` gives it.
    const Individual* parent = nullptr;  ///< Null for a founder. It is good until its population changes.
    bool isAncestor = false;

    /// That of its parent, to which its own descent has yet to be added.
    Lineage lineage() const { return parent == nullptr ? Lineage() : parent->lineage; }
    std::optional<float> errorOfParent() const {
      return parent == nullptr ? std::nullopt : std::optional(parent->errors.overall);
    }
    /// How many neurons it may grow: the `usual` number or as many as its parent, and an ancestor any number.
    uint32_t neuronCap(uint32_t usual) const {
      return isAncestor ? kNoNeuronCap : std::max(usual, parent == nullptr ? 0 : parent->neurons);
    }
  };

  /// The arguments, and what `memory` refers to, must outlive it.
  Reproduction(const Problem& problem, const LatticeSettings& settings, const Evaluator& evaluator,
               Memory memory, Selector select, Random& random);
  Reproduction(const Reproduction&) = delete;
  Reproduction& operator=(const Reproduction&) = delete;

  Child next();

 private:
  Breeder::Options breederOptions();
  Offspring found();
  Offspring breedFrom(const Individual& parent);
  bool isWorthALife(const ir::Genome& optimised);

  const Problem& problem_;
  const LatticeSettings& settings_;
  const Evaluator& evaluator_;
  Memory memory_;
  Selector select_;
  Random& random_;
  Breeder breeder_;
};

}  // namespace neurula::evolve
