#pragma once

#include "evolve/lattice/lattice_search.hpp"
#include "evolve/store.hpp"
#include "toolchain/evolve.hpp"

namespace neurula {

/// All that decides the course of a run.
struct RunSettings {
  evolve::LatticeProblem problem;
  uint32_t islands = 8;

  /// For a new run. Throws `Error` where the request does not make one.
  static RunSettings from(const EvolveRequest& request);
  /// For a resumed run. Throws `Error`, by name, for anything in the request that would change it.
  static RunSettings from(const evolve::Store::Settings& stored, const EvolveRequest& request);

  evolve::Store::Settings toStore() const;
};

}  // namespace neurula
