#pragma once

#include "evolve/queue/address.hpp"
#include "evolve/queue/board.hpp"

namespace neurula::evolve {

struct Service {
  QueueAddress address;
  std::string name;
  uint32_t threads = 1;
  /// It ends once it has had no job for this long.
  std::optional<std::chrono::seconds> idleLimit;
  /// The settings are untrusted. Throws `Error` where they do not make a search.
  std::function<std::unique_ptr<Search>(const SearchSettings&)> makeSearch;
  Notifier notify;
};

/// Lives epochs for every search on a server until `stop` is set, and returns how many lives that took. It
/// waits for a server that is away. Throws `Error` where the server refuses it, or every search there does.
uint64_t serve(const Service& service, const std::atomic<bool>& stop);

}  // namespace neurula::evolve
