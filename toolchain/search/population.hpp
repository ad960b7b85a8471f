// A stored run's population, as genome texts and as files. Each function throws `Error`.
#pragma once

#include "evolve/search.hpp"
#include "evolve/stored_settings.hpp"
#include "support/files.hpp"

namespace neurula {

/// What a run's store has of its population at the latest checkpoint.
struct StoredPopulation {
  evolve::StoredSettings settings;
  std::vector<evolve::Bytes> islands;
  bool isOfVersion1 = false;

  /// The search may still be running.
  static StoredPopulation read(const Path& store);

  /// Island by island, with each island's best first.
  std::vector<std::string> genomes() const;
  /// Writes numbered genome files and `world.toml`, and returns how many genomes there were. It refuses a
  /// folder that has any genome or that file already.
  size_t writeTo(const Path& folder) const;
};

}  // namespace neurula
