#pragma once

#include <random>
#include <set>

#include "evolve/executor.hpp"
#include "evolve/queue/redis.hpp"
#include "evolve/queue/roster.hpp"

namespace neurula::evolve {

/// Throws `Error` unless the server answers within a few seconds.
void requireQueue(const QueueAddress& address);

/// Has epochs lived by whatever workers watch a Redis server. The jobs that it holds are the truth: whenever
/// the server has lost track of them, it posts them all again.
class QueueExecutor final : public Executor {
 public:
  struct Commission {
    QueueAddress address;
    /// Tells this run from every other that may use the server, and is the same when it is resumed.
    std::string identity;
    SearchSettings settings;
    /// Once it is set, no worker is waited for, and the epochs that are still needed are lived here.
    const std::atomic<bool>& impatient;
    Notifier notify;
  };

  QueueExecutor(const Search& search, Commission commission);
  /// Takes the search's keys off the server.
  ~QueueExecutor() override;

  void submit(EpochJob job) override;
  std::optional<FinishedEpoch> collect(const std::atomic<bool>& stop) override;
  void abandon() override;
  bool corrects(FinishedEpoch& epoch, const std::atomic<bool>& stop) override;

  std::vector<WorkerRate> workers() const { return roster_.present(); }

 private:
  /// Does it now if the server is in step, and otherwise leaves it to `publish`.
  void whileInStep(const std::function<void()>& action);
  void publish();
  void keepAlive();
  void postJob(uint64_t ticket, const EpochJob& job);
  EpochJob retire(uint64_t ticket);
  void readReports();
  void noteSilence();

  std::optional<FinishedEpoch> judge(const Reply& fields, const std::atomic<bool>& stop);
  bool isDueForSpotCheck();
  void refuse(const Roster::Member& member);
  void notifyOnce(const std::string& sentence);

  Commission commission_;
  Bytes settings_;
  Board board_;
  Redis redis_;
  std::unique_ptr<Worker> checker_;
  Roster roster_;

  std::map<uint64_t, EpochJob> jobs_;  ///< By ticket.
  uint64_t lastTicket_;
  std::deque<Reply> unread_;
  bool isInStep_ = false;
  bool isAway_ = false;
  bool isWaiting_ = false;
  bool seemsDrained_ = false;
  QueueClock::time_point began_ = QueueClock::now(), keptAlive_;
  QueueClock::duration spentOnSpotChecks_{};
  std::minstd_rand dice_{std::random_device()()};
  std::set<std::string> said_;
};

}  // namespace neurula::evolve
