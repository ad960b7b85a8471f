#pragma once

#include <functional>

#include "evolve/checkpoint.hpp"
#include "evolve/lattice/settings.hpp"
#include "evolve/queue/address.hpp"
#include "evolve/queue/roster.hpp"
#include "toolchain/engines.hpp"

namespace neurula {

/// What is left unsaid takes its default in a new run, and its stored value in one that is resumed.
struct EvolveRequest {
  Path folder;
  bool resume = false;

  // These decide the run's course, so a resumed run refuses any change to them.
  Setup world;  ///< Its settings may be the search's as well as the chemistry's.
  std::optional<evolve::Method> method;
  std::optional<uint64_t> seed;
  std::optional<uint32_t> islands;
  std::optional<ir::Genome> ancestor;

  std::optional<uint64_t> maxLives;
  uint32_t threads = 0;
  EngineKind engine = EngineKind::Auto;
  std::optional<evolve::QueueAddress>
      queue;  ///< Where workers take the epochs from, in place of the threads.
};

struct EvolveProgress {
  uint64_t lives = 0;
  uint64_t maxLives = 0;
  uint64_t livesAtLastGain = 0;
  double livesPerSecond = 0;
  double bestFitness = 0;
  std::optional<std::vector<evolve::WorkerRate>> workers;  ///< With a queue.
};

/// Both are called on the thread that runs the search, and what they throw ends it.
struct EvolveObserver {
  /// After each round, and ten times a second while a queue's workers are waited for.
  std::function<void(const EvolveProgress&)> onProgress = [](const EvolveProgress& /*progress*/) {};
  evolve::Notifier onNotice = [](const std::string& /*sentence*/) {};
};

struct EvolveResult {
  std::string genome;
  evolve::Champion champion;
  uint64_t lives = 0;
  double seconds = 0;
  bool interrupted = false;
  uint64_t livesBefore = 0;  ///< Those that a resumed run had lived already.
  std::optional<AcceleratorUse> acceleratorUse;
};

/// Runs a search in a folder, which holds the best genome so far however the run ends. Setting `stop` ends it
/// soon. Throws `Error`.
EvolveResult runEvolution(const EvolveRequest& request, const std::atomic<bool>& stop,
                          const EvolveObserver& observer = {});

}  // namespace neurula
