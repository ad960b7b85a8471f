// What the methods that breed from idioms decide in the same way.
#pragma once

#include "evolve/lattice/island.hpp"

namespace neurula::evolve {

/// Whether small changes to numbers are likely to pay, as they do on all but tasks of logic.
inline bool isGraded(const Goal& goal) {
  return goal.isEpisodic || goal.isDataSet || !goal.hasBinaryTolerances();
}

/// The tuner builds networks of a few cells, with gains.
inline bool tunes(const Epoch& epoch) {
  return epoch.settings.tuning && Notation(epoch.settings.notation) == Notation::Full &&
         !epoch.problem.criteria.periphery().isToBeFilled;
}

/// How many neurons a child may grow before its life is abandoned.
inline uint32_t usualNeuronCap(const Epoch& epoch, uint32_t ancestorsNeurons) {
  const ir::Periphery periphery = epoch.problem.criteria.periphery();
  if (periphery.isToBeFilled) return kNoNeuronCap;
  const uint32_t spares = epoch.evaluator.hasInjuries() ? 2 * epoch.settings.neuronCap : 0;
  return epoch.settings.neuronCap + spares + periphery.sensors + periphery.actuators + ancestorsNeurons;
}

}  // namespace neurula::evolve
