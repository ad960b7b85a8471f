#include "evolve/queue/queue_executor.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <thread>

#include "evolve/serialization.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;
using Trust = WorkerRegistry::Trust;

constexpr auto kShortWait = 50ms;
/// The keys of a search that was killed expire after this long.
constexpr std::string_view kKeyExpiryInSeconds = "600";

/// Job numbers count up from the time, so that a late answer to an earlier run of this search fits no new
/// job.
uint64_t firstJobNumber() { return std::chrono::system_clock::now().time_since_epoch() / 1us; }

}  // namespace

void requireQueue(const QueueAddress& address) {
  Redis redis(address);
  for (const auto deadline = QueueClock::now() + 2s;; std::this_thread::sleep_for(kShortWait)) {
    try {
      redis.call({"SCARD", kSearchesKey});
      return;
    } catch (const Outage& outage) {
      if (QueueClock::now() > deadline) throw unreachable(outage);
    }
  }
}

QueueExecutor::QueueExecutor(const Search& search, Options options)
    : options_(std::move(options)),
      settings_(toMessage(options_.settings)),
      keys_(fmt::format("{:016x}", XXH3_64bits_withSeed(options_.identity.data(), options_.identity.size(),
                                                        XXH3_64bits(settings_.data(), settings_.size())))),
      redis_(options_.address),
      localWorker_(search.makeWorker()),
      lastJobNumber_(firstJobNumber()) {}

QueueExecutor::~QueueExecutor() {
  try {
    Redis redis(options_.address);
    redis.post({"SREM", kSearchesKey, keys_.id});
    redis.call({"DEL", keys_.notice, keys_.jobs, keys_.results});
  } catch (const std::exception&) {
    return;  // The keys expire by themselves.
  }
}

void QueueExecutor::submit(EpochJob job) {
  const EpochJob& held = openJobs_[++lastJobNumber_] = std::move(job);
  ifPublished([&] { postJob(lastJobNumber_, held); });
}

void QueueExecutor::abandon() {
  while (!openJobs_.empty()) removeJob(openJobs_.begin()->first);
}

std::optional<FinishedEpoch> QueueExecutor::collect(const std::atomic<bool>& stop) {
  if (!std::exchange(isPublished_, true)) ifPublished([&] { publish(); });
  ifPublished([&] {
    if (QueueClock::now() - lastRefresh_ > 200ms) refreshKeys();
    if (inbox_.empty()) readMessages();
  });
  if (!isPublished_) std::this_thread::sleep_for(kShortWait);
  while (!inbox_.empty()) {
    const Reply fields = std::move(inbox_.front());
    inbox_.pop_front();
    if (std::optional<FinishedEpoch> epoch = handleMessage(fields, stop)) return epoch;
  }
  return std::nullopt;
}

void QueueExecutor::ifPublished(const std::function<void()>& sendCommands) {
  try {
    if (isPublished_) sendCommands();
  } catch (const Outage& outage) {
    isPublished_ = false;
    if (!std::exchange(announcedOutage_, true))
      options_.notify(fmt::format("Trying again: {}.", outage.what()));
  }
}

void QueueExecutor::publish() {
  redis_.post({"DEL", keys_.jobs, keys_.results});
  for (const std::string& stream : {keys_.jobs, keys_.results})
    redis_.post({"XGROUP", "CREATE", stream, kGroup, "0", "MKSTREAM"});
  redis_.call({"HSET", keys_.notice, "version", kQueueVersion, "settings", settings_});
  refreshKeys();
  for (const auto& [number, job] : openJobs_) postJob(number, job);
  redis_.call({"PING"});
  if (std::exchange(announcedOutage_, false))
    options_.notify(fmt::format("{} is back.", redis_.address().describe()));
}

void QueueExecutor::refreshKeys() {
  redis_.post({"HSETNX", keys_.notice, "version", kQueueVersion});
  if (redis_.call({"HEXISTS", keys_.notice, "settings"}).integer() == 0)
    redis_.post({"HSET", keys_.notice, "settings", settings_});
  redis_.post({"HSET", keys_.notice, "patience", fmt::to_string(registry_.patience().count())});
  redis_.post({"SADD", kSearchesKey, keys_.id});
  for (const std::string_view key : Redis::Command{kSearchesKey, keys_.notice, keys_.jobs, keys_.results})
    redis_.post({"EXPIRE", key, kKeyExpiryInSeconds});
  lastRefresh_ = QueueClock::now();
}

void QueueExecutor::postJob(uint64_t number, const EpochJob& job) {
  redis_.post({"XADD", keys_.jobs, "NOMKSTREAM", entryIdOf(number), "job", toMessage(job)});
  streamLookedEmpty_ = false;
}

EpochJob QueueExecutor::removeJob(uint64_t number) {
  NEURULA_ASSERT(openJobs_.contains(number));
  ifPublished([&] {
    redis_.post({"XACK", keys_.jobs, kGroup, entryIdOf(number)});
    redis_.post({"XDEL", keys_.jobs, entryIdOf(number)});
  });
  return std::move(openJobs_.extract(number).mapped());
}

void QueueExecutor::readMessages() {
  const Reply entries =
      redis_.call({"XREADGROUP", "GROUP", kGroup, "coordinator", "COUNT", "8", "BLOCK",
                   fmt::to_string(kShortWait.count()), "NOACK", "STREAMS", keys_.results, ">"})[0][1];
  if (entries.size() == 0) {
    republishIfJobsAreLost();
    announceIfNoWorkers();
    return;
  }
  Redis::Command deletion{"XDEL", keys_.results};
  for (size_t index = 0; index < entries.size(); ++index) {
    deletion.push_back(entries[index][0].text());
    inbox_.push_back(entries[index][1]);
  }
  redis_.post(deletion);
}

/// A worker sends its answer before it acknowledges the job. So if the last look found no job waiting or
/// under way, and still no answer has come, then the server has lost the open jobs or refused their answers.
void QueueExecutor::republishIfJobsAreLost() {
  if (std::exchange(streamLookedEmpty_, false)) return publish();
  const Reply group = redis_.call({"XINFO", "GROUPS", keys_.jobs})[0];
  streamLookedEmpty_ = !openJobs_.empty() && group.field("pending").integer() == 0 &&
                       jobNumberOf(group.field("last-delivered-id").text()) >= openJobs_.rbegin()->first;
}

void QueueExecutor::announceIfNoWorkers() {
  const bool hasNoWorkers = QueueClock::now() - started_ > 500ms && registry_.activeWorkers().empty();
  if (hasNoWorkers && !announcedWaiting_)
    options_.notify(
        fmt::format("Waiting for a worker: run `neurula worker --queue {}`.", redis_.address().describe()));
  announcedWaiting_ = hasNoWorkers;
}

std::optional<FinishedEpoch> QueueExecutor::handleMessage(const Reply& fields,
                                                          const std::atomic<bool>& stop) {
  if (const std::string_view version = fields.field("version").text(); version != kQueueVersion) {
    notifyOnce(fmt::format("A worker of version {} is turned away, since this is `{}`.", quote(version),
                           kQueueVersion));
    return std::nullopt;
  }
  WorkerMessage message;
  try {
    message = fromMessage<WorkerMessage>(fields.field("report").text());
  } catch (const Error&) {
    notifyOnce("A worker's message is damaged or too large, and is ignored.");
    return std::nullopt;
  }

  WorkerRegistry::Record* sender = registry_.markSeen(message);
  if (sender != nullptr && sender->trust == Trust::Refused) postRefusal(*sender);
  if (sender == nullptr || sender->trust == Trust::Refused || !openJobs_.contains(message.jobNumber))
    return std::nullopt;

  FinishedEpoch epoch{removeJob(message.jobNumber), std::move(message.result).value_or(EpochResult()),
                      WorkerRegistry::keyOf(message)};
  if (sender->trust == Trust::Untried || !isPlausible(epoch.result, epoch.job, *localWorker_)) {
    corrects(epoch, stop);
  } else if (isDueForSpotCheck()) {
    const QueueClock::time_point start = QueueClock::now();
    corrects(epoch, stop);
    spentOnSpotChecks_ += QueueClock::now() - start;
  }
  if (sender->trust == Trust::Trusted) registry_.countEpoch(*sender, epoch.result.lives, message.seconds);
  return epoch;
}

bool QueueExecutor::isDueForSpotCheck() {
  constexpr int kOneIn = 8;
  constexpr int kTotalTimePerCheckTime = 50;
  return spotCheckRandom_() % kOneIn == 0 &&
         kTotalTimePerCheckTime * (spentOnSpotChecks_ + registry_.usualEpochTime()) <
             QueueClock::now() - started_;
}

bool QueueExecutor::corrects(FinishedEpoch& epoch, const std::atomic<bool>& stop) {
  WorkerRegistry::Record* author = registry_.find(std::exchange(epoch.author, ""));
  const EpochResult claimed = std::exchange(epoch.result, localWorker_->runEpoch(epoch.job, stop));
  if (stop) return false;
  const bool isFalse =
      toMessage(WorkerMessage{.result = epoch.result}) != pack(WorkerMessage{.result = claimed});
  if (author == nullptr || author->trust == Trust::Refused) return isFalse;
  author->trust = isFalse ? Trust::Refused : Trust::Trusted;
  if (isFalse) {
    notifyOnce(fmt::format("The worker {} failed a job or gave a false result, and is turned away.",
                           quote(author->name)));
    postRefusal(*author);
  }
  return isFalse;
}

void QueueExecutor::postRefusal(const WorkerRegistry::Record& worker) {
  ifPublished([&] { redis_.post({"HSET", keys_.notice, refusalField(worker.name), "1"}); });
}

void QueueExecutor::notifyOnce(const std::string& sentence) {
  constexpr size_t kMostSentences = 1000;
  if (announced_.size() < kMostSentences && announced_.insert(sentence).second) options_.notify(sentence);
}

}  // namespace neurula::evolve
