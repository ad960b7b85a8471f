#pragma once

#include "evolve/queue/address.hpp"
#include "evolve/queue/protocol.hpp"

namespace neurula::evolve {

struct WorkerOptions {
  QueueAddress address;
  std::string name;
  uint32_t threads = 1;
  /// The worker ends once it has had no job for this long.
  std::optional<std::chrono::seconds> idleLimit;
  /// Makes a search from untrusted settings. Throws `Error` where they do not make one.
  std::function<std::unique_ptr<Search>(const StoredSettings&)> makeSearch;
  Notifier notify;
};

/// Runs epochs for every search on a server until `stop` is set or the idle limit is reached, and returns how
/// many lives they took. It waits for a server that is away. Throws `Error` where the server refuses it,
/// where every search there does, and where the server is still away at the idle limit.
uint64_t serve(const WorkerOptions& options, const std::atomic<bool>& stop);

}  // namespace neurula::evolve
