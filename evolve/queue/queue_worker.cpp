#include "evolve/queue/queue_worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "evolve/queue/errands.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;

/// Of a thread that lives epochs, the part that the foreman sees.
struct Hand {
  std::optional<Errand> errand;
  std::atomic<bool> isCalledOff = false;
  std::jthread thread;
};

/// The calling thread is the foreman: it keeps the list of searches, says that the worker is there, and calls
/// off the jobs that another worker has finished. The other threads are the hands.
class Workshop {
 public:
  explicit Workshop(const Service& service)
      : service_(service), hands_(service.threads), courier_(makeCourier()) {}
  ~Workshop() { close(); }

  uint64_t run(const std::atomic<bool>& stop) {
    for (Hand& hand : hands_) hand.thread = std::jthread(&Workshop::work, this, std::ref(hand));
    while (!stop) {
      Clients clients = survey();
      std::unique_lock lock(mutex_);
      if (hasIdledEnough()) break;
      clients_ = std::move(clients);
      isStale_ = false;
      changed_.notify_all();
      needsForeman_.wait_for(lock, clients_.empty() ? 50ms : 400ms, [&] { return isStale_; });
      if (failure_) std::rethrow_exception(failure_);
    }
    close();
    return lives_;
  }

 private:
  Courier makeCourier() const { return {service_.address, service_.name, secret_}; }

  bool hasIdledEnough() const {
    return service_.idleLimit && QueueClock::now() - lastBusy_ >= *service_.idleLimit &&
           std::ranges::none_of(hands_, [](const Hand& hand) { return hand.errand.has_value(); });
  }

  void close() {
    std::unique_lock lock(mutex_);
    isClosed_ = true;
    for (Hand& hand : hands_) hand.isCalledOff = true;
    changed_.notify_all();
    lock.unlock();
    for (Hand& hand : hands_) hand.thread = {};
  }

  void say(const std::string& sentence) {
    const std::scoped_lock lock(mutex_);
    if (std::exchange(lastSaid_, sentence) != sentence) service_.notify(sentence);
  }

  /// The searches that can be worked for now.
  Clients survey() {
    constexpr size_t kMostSearches = 256;
    try {
      Clients found;
      const Reply ids = courier_.redis().call({"SMEMBERS", kSearchesKey});
      for (size_t index = 0; index < std::min(ids.size(), kMostSearches); ++index)
        if (std::shared_ptr<Client> client = visit(ids[index].text())) found.push_back(std::move(client));
      callOffFinishedJobs();
      known_ = std::move(found);
      hasFailed_ = false;
    } catch (const Outage& outage) {
      // One failure may be no more than a search that has just ended.
      if (std::exchange(hasFailed_, true)) say(fmt::format("Trying again: {}.", outage.what()));
      return {};
    }

    Clients workable;
    std::string aside;
    for (const auto& client : known_) {
      if (!client->obstacle) workable.push_back(client);
      if (client->obstacle) aside = fmt::format(" Another is left aside: {}.", client->obstacle->message());
    }
    if (workable.empty() && !known_.empty()) throw Error(*known_.front()->obstacle);
    say(workable.empty() ? fmt::format("Waiting for a search on {}.", service_.address.describe())
                         : fmt::format("Working for {}, as {}.{}",
                                       counted(workable.size(), "search", "searches"), service_.name, aside));
    return workable;
  }

  /// Null for a search that is gone.
  std::shared_ptr<Client> visit(std::string_view id) {
    const auto found = std::ranges::find(known_, id, [](const auto& client) { return client->board.id; });
    std::shared_ptr<Client> client = found == known_.end() ? std::make_shared<Client>(id) : *found;
    if (!client->obstacle && QueueClock::now() - client->greeted > 1500ms) {
      courier_.greet(*client);
      client->greeted = QueueClock::now();
    }
    const Reply notice = courier_.redis().call(
        {"HMGET", client->board.notice, "version", "patience", refusalField(service_.name)});
    const std::string_view version = notice[0].text();
    if (version.empty()) return nullptr;
    if (const auto patience = parseNumber<uint32_t>(notice[1].text()))
      client->patienceInMilliseconds = *patience;

    if (version != kQueueVersion) {
      client->obstacle.emplace(fmt::format("the search needs a worker of version {}, and this is `{}`",
                                           quote(version), kQueueVersion),
                               "install the same release on every machine");
    } else if (!notice[2].text().empty()) {
      client->obstacle.emplace(
          "the search has turned this worker away, since it failed a job or gave a false result");
    }
    return client->obstacle || client->search || readSettings(*client) ? client : nullptr;
  }

  /// Returns whether they were there.
  bool readSettings(Client& client) {
    const Reply settings = courier_.redis().call({"HMGET", client.board.notice, "settings"})[0];
    if (settings.text().empty()) return false;
    try {
      client.search = service_.makeSearch(fromMessage<SearchSettings>(settings.text()));
    } catch (const Error& error) {
      client.obstacle = error;
    }
    return true;
  }

  void callOffFinishedJobs() {
    for (Hand& hand : hands_) {
      std::unique_lock lock(mutex_);
      const std::optional<Errand> errand = hand.errand;
      lock.unlock();
      if (!errand || courier_.isWanted(*errand)) continue;
      lock.lock();
      if (hand.errand && hand.errand->id() == errand->id()) hand.isCalledOff = true;
    }
  }

  void work(Hand& hand) {
    Courier courier = makeCourier();
    std::map<std::shared_ptr<Client>, std::unique_ptr<Worker>> workers;
    QueueClock::time_point lookedForLate;
    try {
      for (Clients clients; awaitClients(clients);) {
        std::erase_if(workers,
                      [&](const auto& entry) { return std::ranges::count(clients, entry.first) == 0; });
        try {
          // Late jobs are for idle hands, but a busy search must not leave another's waiting for ever.
          std::vector<Errand> errands;
          if (QueueClock::now() - lookedForLate < 2s) errands = courier.takeNew(clients);
          if (errands.empty()) {
            errands = courier.takeLate(clients);
            lookedForLate = QueueClock::now();
          }
          for (const Errand& errand : errands) perform(courier, hand, errand, workers[errand.client]);
        } catch (const Outage&) {
          std::this_thread::sleep_for(20ms);
          summonForeman();
        }
      }
    } catch (...) {
      summonForeman(std::current_exception());
    }
  }

  void summonForeman(const std::exception_ptr& failure = nullptr) {
    const std::scoped_lock lock(mutex_);
    if (failure) failure_ = failure;
    isStale_ = true;
    needsForeman_.notify_one();
  }

  /// Returns false once the workshop has closed.
  bool awaitClients(Clients& clients) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return isClosed_ || (!isStale_ && !clients_.empty()); });
    clients = clients_;
    return !isClosed_;
  }

  void assign(Hand& hand, std::optional<Errand> errand) {
    const std::scoped_lock lock(mutex_);
    hand.errand = std::move(errand);
    hand.isCalledOff = isClosed_;
    lastBusy_ = QueueClock::now();
  }

  void perform(Courier& courier, Hand& hand, const Errand& errand, std::unique_ptr<Worker>& worker) {
    const QueueClock::time_point start = QueueClock::now();
    std::optional<EpochResult> result;
    assign(hand, errand);
    try {
      if (!worker) worker = errand.client->search->makeWorker();
      result = worker->runEpoch(errand.job(), hand.isCalledOff);
    } catch (const Error& error) {
      say(fmt::format("A job failed: {}.", error.message()));
    }
    const bool isSpoiled = hand.isCalledOff;
    assign(hand, std::nullopt);
    if (isSpoiled) return;
    if (result) lives_ += result->lives;
    courier.answer(errand, std::move(result), QueueClock::now() - start);
  }

  const Service& service_;
  const uint64_t secret_ = uint64_t{std::random_device()()} << 32 | std::random_device()();
  std::vector<Hand> hands_;
  std::atomic<uint64_t> lives_ = 0;

  // The foreman's own.
  Courier courier_;
  Clients known_;
  bool hasFailed_ = false;

  std::mutex mutex_;
  std::condition_variable changed_, needsForeman_;
  Clients clients_;
  QueueClock::time_point lastBusy_ = QueueClock::now();
  bool isStale_ = false;
  bool isClosed_ = false;
  std::exception_ptr failure_;
  std::string lastSaid_;
};

}  // namespace

uint64_t serve(const Service& service, const std::atomic<bool>& stop) { return Workshop(service).run(stop); }

}  // namespace neurula::evolve
