#include "evolve/queue/queue_worker.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <condition_variable>
#include <mutex>
#include <random>
#include <thread>
#include <utility>

#include "evolve/queue/redis.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;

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

/// A job that a thread has taken.
struct Errand {
  std::shared_ptr<Client> client;
  Reply entry;

  std::string_view id() const { return entry[0].text(); }
};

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
      : service_(service), hands_(service.threads), redis_(service.address) {}

  ~Workshop() { close(); }

  uint64_t run(const std::atomic<bool>& stop) {
    for (Hand& hand : hands_) hand.thread = std::jthread(&Workshop::work, this, std::ref(hand));
    while (!stop) {
      Clients clients = survey();
      std::unique_lock lock(mutex_);
      if (std::ranges::any_of(hands_, [](const Hand& hand) { return hand.errand.has_value(); }))
        lastBusy_ = QueueClock::now();
      if (service_.idleLimit && QueueClock::now() - lastBusy_ >= *service_.idleLimit) break;
      clients_ = std::move(clients);
      isStale_ = false;
      changed_.notify_all();
      needsForeman_.wait_for(lock, clients_.empty() ? 100ms : 400ms, [&] { return isStale_; });
      if (failure_) std::rethrow_exception(failure_);
    }
    close();
    return lives_;
  }

 private:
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

  void send(Redis& redis, const Client& client, Report report) const {
    report.worker = service_.name;
    report.secret = secret_;
    redis.post({"XADD", client.board.results, "NOMKSTREAM", "*", "version", kQueueVersion, "report",
                toMessage(report)});
  }

  /// The searches that can be worked for now.
  Clients survey() {
    constexpr size_t kMostSearches = 256;
    Clients known, workable;
    try {
      const Reply ids = redis_.call({"SMEMBERS", kSearchesKey});
      for (size_t index = 0; index < std::min(ids.size(), kMostSearches); ++index)
        if (std::shared_ptr<Client> client = visit(ids[index].text())) known.push_back(std::move(client));
      callOffFinishedJobs();
    } catch (const Outage& outage) {
      if (workable_ == 0) say(fmt::format("Trying again: {}.", outage.what()));
      workable_ = 0;
      return {};
    }
    known_ = known;
    std::ranges::copy_if(known, std::back_inserter(workable),
                         [](const auto& client) { return !client->obstacle; });
    if (workable.empty() && !known.empty()) throw Error(*known.front()->obstacle);
    workable_ = workable.size();
    say(workable.empty() ? fmt::format("Waiting for a search on {}.", service_.address.describe())
                         : fmt::format("Working for {}, as {}.",
                                       counted(workable.size(), "search", "searches"), service_.name));
    return workable;
  }

  /// Null for a search that is gone.
  std::shared_ptr<Client> visit(std::string_view id) {
    const auto found = std::ranges::find(known_, id, [](const auto& client) { return client->board.id; });
    std::shared_ptr<Client> client = found == known_.end() ? std::make_shared<Client>(id) : *found;
    const Reply notice =
        redis_.call({"HMGET", client->board.notice, "version", "patience", refusalField(service_.name)});
    if (notice[0].text().empty()) return nullptr;
    if (client->obstacle) return client;
    if (const auto patience = parseNumber<uint32_t>(notice[1].text()))
      client->patienceInMilliseconds = *patience;
    try {
      if (notice[0].text() != kQueueVersion) {
        send(redis_, *client, {});  // So that its coordinator can say so too.
        redis_.call({"SMEMBERS", kSearchesKey});
        throw Error(fmt::format("the search needs a worker of version {}, and this is `{}`",
                                quote(notice[0].text()), kQueueVersion),
                    "install the same release on every machine");
      }
      if (!notice[2].text().empty())
        throw Error("the search has turned this worker away, since it failed a job or gave a false result");
      if (!client->search) {
        const Reply settings = redis_.call({"HMGET", client->board.notice, "settings"})[0];
        if (settings.text().empty()) return nullptr;
        client->search = service_.makeSearch(fromMessage<SearchSettings>(settings.text()));
      }
    } catch (const Error& error) {
      client->obstacle = error;
      if (workable_ > 1 || (workable_ == 1 && !client->search))
        say(fmt::format("Leaving one search aside: {}.", error.message()));
    }
    if (!client->obstacle && QueueClock::now() - client->greeted > 1500ms) {
      send(redis_, *client, {});
      client->greeted = QueueClock::now();
    }
    return client;
  }

  void callOffFinishedJobs() {
    for (Hand& hand : hands_) {
      std::unique_lock lock(mutex_);
      const std::optional<Errand> errand = hand.errand;
      lock.unlock();
      if (!errand || isPending(*errand)) continue;
      lock.lock();
      if (hand.errand && hand.errand->id() == errand->id()) hand.isCalledOff = true;
    }
  }

  bool isPending(const Errand& errand) {
    const Board& board = errand.client->board;
    return redis_.call({"HMGET", board.notice, "version"})[0].text() == kQueueVersion &&
           redis_.call({"XPENDING", board.jobs, kGroup, errand.id(), errand.id(), "1"}).size() > 0;
  }

  void work(Hand& hand) {
    Redis redis(service_.address);
    std::map<std::shared_ptr<Client>, std::unique_ptr<Worker>> workers;
    QueueClock::time_point lookedForLate;
    try {
      for (Clients clients; awaitClients(clients);) {
        std::erase_if(workers,
                      [&](const auto& entry) { return std::ranges::count(clients, entry.first) == 0; });
        try {
          // Late jobs are for idle hands, but a busy search must not leave another's waiting for ever.
          std::vector<Errand> errands;
          if (QueueClock::now() - lookedForLate < 2s) errands = takeNew(redis, clients);
          if (errands.empty()) {
            errands = takeLate(redis, clients);
            lookedForLate = QueueClock::now();
          }
          for (const Errand& errand : errands) perform(redis, hand, errand, workers[errand.client]);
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

  /// At most one job of each search.
  std::vector<Errand> takeNew(Redis& redis, const Clients& clients) const {
    uint32_t wait = 500;
    for (const auto& client : clients) wait = std::min(wait, client->patienceInMilliseconds / 4 + 1);
    const std::string waitText = fmt::to_string(wait);
    Redis::Command command{"XREADGROUP", "GROUP", kGroup,   service_.name, "COUNT",
                           "1",          "BLOCK", waitText, "STREAMS"};
    for (const auto& client : clients) command.push_back(client->board.jobs);
    command.insert(command.end(), clients.size(), ">");

    std::vector<Errand> errands;
    const Reply streams = redis.call(command);
    for (size_t index = 0; index < streams.size(); ++index)
      for (const auto& client : clients)
        if (client->board.jobs == streams[index][0].text()) errands.push_back({client, streams[index][1][0]});
    return errands;
  }

  std::vector<Errand> takeLate(Redis& redis, const Clients& clients) const {
    for (const auto& client : clients) {
      const std::string patience = fmt::to_string(client->patienceInMilliseconds.load());
      const Reply late =
          redis.call({"XPENDING", client->board.jobs, kGroup, "IDLE", patience, "-", "+", "1"});
      if (late.size() == 0) continue;
      const Reply entry =
          redis.call({"XCLAIM", client->board.jobs, kGroup, service_.name, patience, late[0][0].text()})[0];
      if (entry.size() > 0) return {{client, entry}};
    }
    return {};
  }

  void assign(Hand& hand, std::optional<Errand> errand) {
    const std::scoped_lock lock(mutex_);
    hand.errand = std::move(errand);
    hand.isCalledOff = isClosed_;
    lastBusy_ = QueueClock::now();
  }

  void perform(Redis& redis, Hand& hand, const Errand& errand, std::unique_ptr<Worker>& worker) {
    const Client& client = *errand.client;
    const QueueClock::time_point start = QueueClock::now();
    Report report{.ticket = parseNumber<uint64_t>(errand.id().substr(0, errand.id().find('-'))).value_or(0)};
    assign(hand, errand);
    try {
      const auto job = fromMessage<EpochJob>(errand.entry[1].field("job").text());
      if (!isPlausible(job, client.search->pace())) throw Error("it asks for too many lives");
      if (!worker) worker = client.search->makeWorker();
      report.result = worker->runEpoch(job, hand.isCalledOff);
    } catch (const Error& error) {
      say(fmt::format("A job failed: {}.", error.message()));
    }
    const bool isSpoiled = hand.isCalledOff;
    assign(hand, std::nullopt);
    if (isSpoiled) return;

    if (report.result) lives_ += report.result->lives;
    report.seconds = std::chrono::duration<float>(QueueClock::now() - start).count();
    send(redis, client, std::move(report));
    redis.post({"XACK", client.board.jobs, kGroup, errand.id()});
  }

  const Service& service_;
  const uint64_t secret_ = uint64_t{std::random_device()()} << 32 | std::random_device()();
  std::vector<Hand> hands_;
  std::atomic<uint64_t> lives_ = 0;

  // The foreman's own.
  Redis redis_;
  Clients known_;
  size_t workable_ = 0;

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
