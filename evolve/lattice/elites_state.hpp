#pragma once

#include "evolve/elite_table.hpp"
#include "evolve/lattice/elite_map.hpp"
#include "evolve/lattice/reproduction.hpp"
#include "evolve/lattice/tuner.hpp"

namespace neurula::evolve {

extern const IslandMethod kMapElitesIsland;
extern const IslandMethod kParetoIsland;

/// All that an island of `map-elites` or `pareto` keeps from one epoch to the next.
struct ElitesState {
  std::vector<Elite> elites;
  Noise noise;
  OperatorRecord operators;
  TunerState tuner;
  std::vector<uint32_t> seen = std::vector<uint32_t>(Reproduction::kSeenSlots);
  uint32_t founders = 0;
  uint32_t ancestorsNeurons = 0;
  uint64_t lives = 0;
  uint64_t livesOfTuning = 0;
  uint64_t nextNomination = 0;  ///< It nominates nobody until it has had this many lives.

  /// Whether an island with these settings and this evaluator could have left it.
  bool isValid(const LatticeSettings& settings, const Evaluator& evaluator) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(elites, noise, operators, tuner, seen, founders, ancestorsNeurons, lives, livesOfTuning,
            nextNomination);
  }
};

/// `Method::genotypesOf` for both methods.
std::vector<Bytes> elitesGenotypes(const Bytes& state, bool isOfVersion1);

/// `Search::elites` for both methods. It joins the islands' maps into one, and of that takes the front where
/// the settings have a cost.
EliteTable tabulateElites(const EliteRequest& request, const Problem& problem,
                          const LatticeSettings& settings, Evaluator& evaluator);

}  // namespace neurula::evolve
