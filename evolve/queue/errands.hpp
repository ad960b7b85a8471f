// A worker's end of the streams.
#pragma once

#include "evolve/queue/board.hpp"
#include "evolve/queue/redis.hpp"
#include "support/error.hpp"

namespace neurula::evolve {

/// A search that is on the server.
struct Client {
  explicit Client(std::string_view id) : board(id) {}

  Board board;
  std::unique_ptr<Search> search;
  std::optional<Error> obstacle;  ///< Why it cannot be worked for.
  std::atomic<uint32_t> patienceInMilliseconds = 1000;
  QueueClock::time_point greeted;
};

using Clients = std::vector<std::shared_ptr<Client>>;

/// A job that has been taken.
struct Errand {
  std::shared_ptr<Client> client;
  Reply entry;

  std::string_view id() const { return entry[0].text(); }
  /// Throws `Error` where it is none that the client's search could have made.
  EpochJob job() const;
};

/// One thread's dealings with the server, in a worker's name. Each call may throw as `Redis` does.
class Courier {
 public:
  Courier(QueueAddress address, std::string name, uint64_t secret)
      : redis_(std::move(address)), name_(std::move(name)), secret_(secret) {}

  /// At most one job of each search. It waits for a short while.
  std::vector<Errand> takeNew(const Clients& clients);
  /// At most one job, which another worker has had for too long.
  std::vector<Errand> takeLate(const Clients& clients);
  /// False once any worker has answered it, or its search has gone.
  bool isWanted(const Errand& errand);

  /// With no `result`, the job has failed.
  void answer(const Errand& errand, std::optional<EpochResult> result, QueueClock::duration time);
  /// Tells a search that the worker is there.
  void greet(const Client& client) { send(client, {}); }

  Redis& redis() { return redis_; }

 private:
  void send(const Client& client, Report report);

  Redis redis_;
  std::string name_;
  uint64_t secret_;
};

}  // namespace neurula::evolve
