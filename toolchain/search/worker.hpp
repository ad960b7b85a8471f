#pragma once

#include "evolve/queue/queue_worker.hpp"
#include "toolchain/engines/engines.hpp"

namespace neurula {

struct WorkerRequest {
  evolve::QueueAddress queue;
  uint32_t threads = 0;  ///< 0 means enough for every core.
  EngineKind engine = EngineKind::Auto;
  std::optional<std::chrono::seconds> idleLimit;
};

struct WorkerResult {
  uint64_t lives = 0;
  std::optional<AcceleratorUse> acceleratorUse;
};

/// Works for the searches on a queue, as `evolve::serve` does.
WorkerResult runWorker(const WorkerRequest& request, const std::atomic<bool>& stop,
                       const evolve::Notifier& notify);

/// This machine's name.
std::string hostName();

}  // namespace neurula
