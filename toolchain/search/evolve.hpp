#pragma once

#include <functional>

#include "evolve/queue/worker_registry.hpp"
#include "toolchain/search/request.hpp"
#include "toolchain/search/results.hpp"

namespace neurula {

struct EvolveProgress {
  uint64_t lives = 0;
  uint64_t maxLives = 0;
  uint64_t livesAtLastGain = 0;
  double livesPerSecond = 0;
  std::optional<double> bestFitness;  ///< The champion's, on fresh seeds, once there is one.
  std::optional<std::vector<evolve::WorkerRate>> workers;  ///< With a queue.
};

/// Both are called on the thread that runs the search, and what they throw ends it.
struct EvolveObserver {
  /// After each round, and ten times a second while a queue's workers are waited for.
  std::function<void(const EvolveProgress&)> onProgress = [](const EvolveProgress& /*progress*/) {};
  evolve::Notifier onNotice = [](const std::string& /*sentence*/) {};
};

/// Runs a search in a folder, which holds the best genome so far however the run ends. Setting `stop` ends it
/// soon. Throws `Error`.
EvolveResult runEvolution(const EvolveRequest& request, const std::atomic<bool>& stop,
                          const EvolveObserver& observer = {});

}  // namespace neurula
