#pragma once

#include <random>
#include <set>

#include "evolve/executor.hpp"
#include "evolve/queue/redis.hpp"
#include "evolve/queue/worker_registry.hpp"

namespace neurula::evolve {

/// Throws `Error` unless the server answers within a few seconds.
void requireQueue(const QueueAddress& address);

/// An executor that hands its epochs to the workers on a Redis server, and checks their results by running
/// some again. It keeps its own copy of each open job, and posts them all again whenever the server has lost
/// them.
class QueueExecutor final : public Executor {
 public:
  struct Options {
    QueueAddress address;
    /// Tells this run from every other that may use the server, and is the same when it is resumed.
    std::string identity;
    StoredSettings settings;
    Notifier notify;
  };

  QueueExecutor(const Search& search, Options options);
  /// Takes the search's keys off the server.
  ~QueueExecutor() override;

  void submit(EpochJob job) override;
  std::optional<FinishedEpoch> collect(const std::atomic<bool>& stop) override;
  void abandon() override;
  bool corrects(FinishedEpoch& epoch, const std::atomic<bool>& stop) override;

  std::vector<WorkerRate> workers() const { return registry_.activeWorkers(); }

 private:
  /// Sends commands if the server has the search's state. If it has not, or they fail, the next `publish`
  /// makes up for them.
  void ifPublished(const std::function<void()>& sendCommands);
  /// Writes all of the search's keys afresh, with every open job.
  void publish();
  /// Puts off the expiry of the search's keys, and restores what its notice has lost.
  void refreshKeys();
  void postJob(uint64_t number, const EpochJob& job);
  EpochJob removeJob(uint64_t number);
  void readMessages();
  void republishIfJobsAreLost();
  void announceIfNoWorkers();

  /// Gives the epoch that a worker's message finishes, if it finishes one.
  std::optional<FinishedEpoch> handleMessage(const Reply& fields, const std::atomic<bool>& stop);
  bool isDueForSpotCheck();
  void postRefusal(const WorkerRegistry::Record& worker);
  void notifyOnce(const std::string& sentence);

  Options options_;
  Bytes settings_;
  SearchKeys keys_;
  Redis redis_;
  std::unique_ptr<Worker> localWorker_;
  WorkerRegistry registry_;

  std::map<uint64_t, EpochJob> openJobs_;  ///< By number.
  uint64_t lastJobNumber_;
  std::deque<Reply> inbox_;
  bool isPublished_ = false;
  bool streamLookedEmpty_ = false;  ///< At the last look, though jobs were open.
  QueueClock::time_point started_ = QueueClock::now(), lastRefresh_;
  QueueClock::duration spentOnSpotChecks_{};
  std::minstd_rand spotCheckRandom_{std::random_device()()};

  // What the user has been told.
  bool announcedOutage_ = false;
  bool announcedWaiting_ = false;
  std::set<std::string> announced_;
};

}  // namespace neurula::evolve
