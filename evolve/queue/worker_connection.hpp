// A worker's end of the protocol.
#pragma once

#include "evolve/queue/protocol.hpp"
#include "evolve/queue/redis.hpp"
#include "support/error.hpp"

namespace neurula::evolve {

/// A search on the server, as a worker knows it.
struct RemoteSearch {
  explicit RemoteSearch(std::string_view id) : keys(id) {}

  SearchKeys keys;
  std::unique_ptr<Search> search;
  std::optional<Error> refusal;  ///< Why this worker cannot work for it, if it cannot.
  /// How long another worker may hold one of its jobs before this one takes it too.
  std::atomic<uint32_t> patienceInMilliseconds = 1000;
  QueueClock::time_point lastHeartbeat;
};

using RemoteSearches = std::vector<std::shared_ptr<RemoteSearch>>;

/// An entry of a search's job stream that this worker has taken.
struct ClaimedJob {
  std::shared_ptr<RemoteSearch> owner;
  Reply entry;

  std::string_view entryId() const { return entry[0].text(); }
  /// Throws `Error` where the entry is damaged, or is no job that its search could have made.
  EpochJob decode() const;
};

/// One thread's connection to the server, in a worker's name. Each call may throw as `Redis` does.
class WorkerConnection {
 public:
  WorkerConnection(QueueAddress address, std::string name, uint64_t secret)
      : redis_(std::move(address)), name_(std::move(name)), secret_(secret) {}

  /// Takes at most one new job of each search, and waits up to half a second for one.
  std::vector<ClaimedJob> claimNew(const RemoteSearches& searches);
  /// Takes at most one job that another worker has held for longer than its search's patience.
  std::vector<ClaimedJob> claimOverdue(const RemoteSearches& searches);
  /// False once any worker has answered the job, or its search has gone.
  bool isStillWanted(const ClaimedJob& job);

  /// Sends a job's result, or nothing for a job that failed, and acknowledges the job.
  void answer(const ClaimedJob& job, std::optional<EpochResult> result, QueueClock::duration time);
  /// Tells a search that this worker is alive.
  void sendHeartbeat(const RemoteSearch& remote) { send(remote, {}); }

  Redis& redis() { return redis_; }

 private:
  void send(const RemoteSearch& remote, WorkerMessage message);

  Redis redis_;
  std::string name_;
  uint64_t secret_;
};

}  // namespace neurula::evolve
