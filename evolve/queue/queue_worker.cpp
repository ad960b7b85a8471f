#include "evolve/queue/queue_worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "evolve/queue/worker_connection.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;

/// A thread that runs epochs.
struct JobThread {
  std::optional<ClaimedJob> job;  ///< The one that it is running. The pool's mutex guards it.
  std::atomic<bool> isCancelled = false;
  std::jthread thread;
};

/// A worker process's threads. The job threads claim jobs and run them. The thread that calls `run` is the
/// supervisor: it polls the server for searches, sends heartbeats, and cancels jobs that are no longer
/// wanted.
class WorkerPool {
 public:
  explicit WorkerPool(const WorkerOptions& options)
      : options_(options), threads_(options.threads), connection_(makeConnection()) {
    NEURULA_ASSERT(options.threads > 0);
  }
  ~WorkerPool() { shutDown(); }

  uint64_t run(const std::atomic<bool>& stop) {
    for (JobThread& each : threads_) each.thread = std::jthread(&WorkerPool::runJobs, this, std::ref(each));
    while (!stop) {
      RemoteSearches usable = pollServer();
      std::unique_lock lock(mutex_);
      if (hasReachedIdleLimit()) {
        if (serverOutage_) throw unreachable(*serverOutage_);
        break;
      }
      usable_ = std::move(usable);
      needsPoll_ = false;
      wakeJobThreads_.notify_all();
      wakeSupervisor_.wait_for(lock, usable_.empty() ? 50ms : 400ms, [&] { return needsPoll_; });
      if (failure_) std::rethrow_exception(failure_);
    }
    shutDown();
    return lives_;
  }

 private:
  WorkerConnection makeConnection() const { return {options_.address, options_.name, secret_}; }

  bool hasReachedIdleLimit() const {
    return options_.idleLimit && QueueClock::now() - lastBusy_ >= *options_.idleLimit &&
           std::ranges::none_of(threads_, [](const JobThread& each) { return each.job.has_value(); });
  }

  void shutDown() {
    std::unique_lock lock(mutex_);
    isShutDown_ = true;
    for (JobThread& each : threads_) each.isCancelled = true;
    wakeJobThreads_.notify_all();
    lock.unlock();
    for (JobThread& each : threads_) each.thread = {};
  }

  void notifyIfNew(const std::string& sentence) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(lastSentence_, sentence) != sentence) options_.notify(sentence);
  }

  /// Returns the searches that can be worked for now.
  RemoteSearches pollServer() {
    constexpr size_t kMostSearches = 256;
    bool serverAnswered = false;
    serverOutage_.reset();
    try {
      RemoteSearches found;
      const Reply ids = connection_.redis().call({"SMEMBERS", kSearchesKey});
      serverAnswered = true;
      for (size_t index = 0; index < std::min(ids.size(), kMostSearches); ++index)
        if (auto remote = pollSearch(ids[index].text())) found.push_back(std::move(remote));
      cancelUnwantedJobs();
      known_ = std::move(found);
      lastPollFailed_ = false;
    } catch (const Outage& outage) {
      if (!serverAnswered) serverOutage_ = outage;
      // A single failure may mean only that a search has just ended and removed its keys.
      if (std::exchange(lastPollFailed_, true)) notifyIfNew(fmt::format("Trying again: {}.", outage.what()));
      return {};
    }

    RemoteSearches usable;
    std::string remark;
    for (const auto& remote : known_) {
      if (remote->refusal) {
        remark = fmt::format(" Another is left aside: {}.", remote->refusal->message());
      } else {
        usable.push_back(remote);
      }
    }
    if (usable.empty() && !known_.empty()) throw Error(*known_.front()->refusal);
    notifyIfNew(usable.empty()
                    ? fmt::format("Waiting for a search on {}.", options_.address.describe())
                    : fmt::format("Working for {}, as {}.{}", counted(usable.size(), "search", "searches"),
                                  options_.name, remark));
    return usable;
  }

  /// Reads a search's notice. Returns null for a search that is gone.
  std::shared_ptr<RemoteSearch> pollSearch(std::string_view id) {
    const auto found = std::ranges::find(known_, id, [](const auto& remote) { return remote->keys.id; });
    const auto remote = found == known_.end() ? std::make_shared<RemoteSearch>(id) : *found;
    if (!remote->refusal && QueueClock::now() - remote->lastHeartbeat > 1500ms) {
      connection_.sendHeartbeat(*remote);
      remote->lastHeartbeat = QueueClock::now();
    }
    const Reply notice = connection_.redis().call(
        {"HMGET", remote->keys.notice, "version", "patience", refusalField(options_.name)});
    const std::string_view version = notice[0].text();
    if (version.empty()) return nullptr;
    if (const auto patience = parseNumber<uint32_t>(notice[1].text()))
      remote->patienceInMilliseconds = *patience;

    if (version != kQueueVersion) {
      remote->refusal.emplace(fmt::format("the search needs a worker of version {}, and this is `{}`",
                                          quote(version), kQueueVersion),
                              "install the same release on every machine");
    } else if (!notice[2].text().empty()) {
      remote->refusal.emplace(
          "the search has turned this worker away, since it failed a job or gave a false result");
    }
    return remote->refusal || remote->search || readSettings(*remote) ? remote : nullptr;
  }

  /// Makes the search from the settings in its notice, and returns false where the notice has none.
  bool readSettings(RemoteSearch& remote) {
    const Reply settings = connection_.redis().call({"HMGET", remote.keys.notice, "settings"})[0];
    if (settings.text().empty()) return false;
    try {
      remote.search = options_.makeSearch(fromMessage<StoredSettings>(settings.text()));
    } catch (const Error& error) {
      remote.refusal = error;
    }
    return true;
  }

  void cancelUnwantedJobs() {
    for (JobThread& each : threads_) {
      std::unique_lock lock(mutex_);
      const std::optional<ClaimedJob> job = each.job;
      lock.unlock();
      if (!job || connection_.isStillWanted(*job)) continue;
      lock.lock();
      if (each.job && each.job->entryId() == job->entryId()) each.isCancelled = true;
    }
  }

  /// The body of a job thread.
  void runJobs(JobThread& self) {
    WorkerConnection connection = makeConnection();
    std::map<std::shared_ptr<RemoteSearch>, std::unique_ptr<Worker>> workers;
    QueueClock::time_point lookedForOverdue;
    try {
      for (RemoteSearches searches; awaitSearches(searches);) {
        std::erase_if(workers,
                      [&](const auto& entry) { return std::ranges::count(searches, entry.first) == 0; });
        try {
          // New jobs come first. Overdue ones get a turn every two seconds all the same, so that one busy
          // search cannot leave another's lost job waiting for ever.
          std::vector<ClaimedJob> jobs;
          if (QueueClock::now() - lookedForOverdue < 2s) jobs = connection.claimNew(searches);
          if (jobs.empty()) {
            jobs = connection.claimOverdue(searches);
            lookedForOverdue = QueueClock::now();
          }
          for (const ClaimedJob& job : jobs) runJob(connection, self, job, workers[job.owner]);
        } catch (const Outage&) {
          std::this_thread::sleep_for(20ms);
          requestPoll();
        }
      }
    } catch (...) {
      requestPoll(std::current_exception());
    }
  }

  /// Wakes the supervisor, which throws `failure` if there is one.
  void requestPoll(const std::exception_ptr& failure = nullptr) {
    const std::scoped_lock lock(mutex_);
    if (failure) failure_ = failure;
    needsPoll_ = true;
    wakeSupervisor_.notify_one();
  }

  /// Waits until there are searches to work for. Returns false once the pool has shut down.
  bool awaitSearches(RemoteSearches& searches) {
    std::unique_lock lock(mutex_);
    wakeJobThreads_.wait(lock, [&] { return isShutDown_ || (!needsPoll_ && !usable_.empty()); });
    searches = usable_;
    return !isShutDown_;
  }

  void setJob(JobThread& self, std::optional<ClaimedJob> job) {
    const std::scoped_lock lock(mutex_);
    NEURULA_ASSERT(self.job.has_value() != job.has_value());
    self.job = std::move(job);
    self.isCancelled = isShutDown_;
    lastBusy_ = QueueClock::now();
  }

  void runJob(WorkerConnection& connection, JobThread& self, const ClaimedJob& job,
              std::unique_ptr<Worker>& worker) {
    NEURULA_ASSERT(job.owner->search != nullptr);
    const QueueClock::time_point start = QueueClock::now();
    std::optional<EpochResult> result;
    setJob(self, job);
    try {
      if (!worker) worker = job.owner->search->makeWorker();
      result = worker->runEpoch(job.decode(), self.isCancelled);
    } catch (const Error& error) {
      notifyIfNew(fmt::format("A job failed: {}.", error.message()));
    }
    const bool wasCancelled = self.isCancelled;
    setJob(self, std::nullopt);
    if (wasCancelled) return;
    if (result) lives_ += result->lives;
    connection.answer(job, std::move(result), QueueClock::now() - start);
  }

  const WorkerOptions& options_;
  const uint64_t secret_ = uint64_t{std::random_device()()} << 32 | std::random_device()();
  std::vector<JobThread> threads_;
  std::atomic<uint64_t> lives_ = 0;

  // Only the supervisor uses these.
  WorkerConnection connection_;
  RemoteSearches known_;
  bool lastPollFailed_ = false;
  std::optional<Outage> serverOutage_;  ///< Set where the server did not answer the last poll at all.

  // The mutex guards these.
  std::mutex mutex_;
  std::condition_variable wakeJobThreads_, wakeSupervisor_;
  RemoteSearches usable_;
  QueueClock::time_point lastBusy_ = QueueClock::now();
  bool needsPoll_ = false;
  bool isShutDown_ = false;
  std::exception_ptr failure_;
  std::string lastSentence_;
};

}  // namespace

uint64_t serve(const WorkerOptions& options, const std::atomic<bool>& stop) {
  return WorkerPool(options).run(stop);
}

}  // namespace neurula::evolve
