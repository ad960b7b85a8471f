#pragma once

#include <atomic>
#include <functional>
#include <optional>

#include "toolchain/experiment/experiment.hpp"
#include "toolchain/search/evolve.hpp"

namespace neurula {

struct ReplicatesProgress {
  uint32_t runs = 0;
  uint32_t ended = 0;
  uint32_t solved = 0;
  uint64_t lives = 0;  ///< Of all runs together.
};

/// Both are called on the caller's thread, and what they throw ends the runs.
struct ReplicatesObserver {
  /// About ten times a second.
  std::function<void(const ReplicatesProgress&)> onProgress = [](const ReplicatesProgress& /*progress*/) {};
  /// Once for each sentence, however many runs say it.
  evolve::Notifier onNotice = [](const std::string& /*sentence*/) {};
};

struct ReplicatesResult {
  Experiment experiment;
  Path runsTable, curvesTable;
};

/// Runs a search once for each of `runs` seeds, which count from the request's. Each run has a folder in the
/// request's. All have the first one's world, and so its split of a data set. A resumed experiment needs no
/// `runs`, and may get more of them or a larger budget. Setting `stop` ends it soon. Throws `Error`.
ReplicatesResult runReplicates(const EvolveRequest& request, std::optional<uint32_t> runs,
                               const std::atomic<bool>& stop, const ReplicatesObserver& observer = {});

}  // namespace neurula
