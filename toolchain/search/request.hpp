#pragma once

#include "evolve/queue/address.hpp"
#include "runtime/world/world_file.hpp"
#include "toolchain/engines/engines.hpp"

namespace neurula {

struct OwnFitness;

/// What is left unsaid takes its default in a new run, and its stored value in one that is resumed.
struct EvolveRequest {
  Path folder;
  bool resume = false;

  // These decide the run's course, so a resumed run refuses any change to them.
  std::shared_ptr<const WorldFile> worldFile;  ///< Optional.
  std::string scenario;                        ///< Empty for all of the file's.
  Setup world;  ///< Changes to each of those. Its settings may be the method's as well as the model's.
  std::optional<std::string> method;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> islands;
  std::vector<ir::Genome> ancestors;
  /// Null for the task's own. No store can hold it, so a resumed run must be given it again.
  std::shared_ptr<const OwnFitness> fitness;

  std::optional<uint64_t> maxLives;
  uint32_t threads = 0;
  EngineKind engine = EngineKind::Auto;
  /// Where workers take the epochs from, in place of the threads.
  std::optional<evolve::QueueAddress> queue;
};

}  // namespace neurula
