#include "evolve/queue/queue_executor.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <thread>

#include "evolve/serialization.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;
using Standing = Roster::Standing;

constexpr auto kShortWait = 50ms;
/// The keys of a coordinator that was killed go by themselves after this many seconds.
constexpr std::string_view kLifeOfKeys = "600";

/// Tickets count up from the time, so that no answer to an earlier coordinator fits a job of this one's.
uint64_t firstTicket() { return std::chrono::system_clock::now().time_since_epoch() / 1us; }

}  // namespace

void requireQueue(const QueueAddress& address) {
  Redis redis(address);
  for (const auto deadline = QueueClock::now() + 2s;; std::this_thread::sleep_for(kShortWait)) {
    try {
      redis.call({"SCARD", kSearchesKey});
      return;
    } catch (const Outage& outage) {
      if (QueueClock::now() > deadline)
        throw Error(outage.what(), "start `redis-server` there, or check the URL");
    }
  }
}

QueueExecutor::QueueExecutor(const Search& search, Commission commission)
    : commission_(std::move(commission)),
      settings_(toMessage(commission_.settings)),
      board_(fmt::format("{:016x}",
                         XXH3_64bits_withSeed(commission_.identity.data(), commission_.identity.size(),
                                              XXH3_64bits(settings_.data(), settings_.size())))),
      redis_(commission_.address),
      checker_(search.makeWorker()),
      lastTicket_(firstTicket()) {}

QueueExecutor::~QueueExecutor() {
  try {
    Redis redis(commission_.address);
    redis.post({"SREM", kSearchesKey, board_.id});
    redis.call({"DEL", board_.notice, board_.jobs, board_.results});
  } catch (const std::exception&) {
    return;  // The keys expire by themselves.
  }
}

void QueueExecutor::submit(EpochJob job) {
  const EpochJob& held = jobs_[++lastTicket_] = std::move(job);
  whileInStep([&] { postJob(lastTicket_, held); });
}

void QueueExecutor::abandon() {
  while (!jobs_.empty()) retire(jobs_.begin()->first);
}

std::optional<FinishedEpoch> QueueExecutor::collect(const std::atomic<bool>& stop) {
  if (commission_.impatient && !jobs_.empty()) {
    FinishedEpoch epoch{retire(jobs_.begin()->first)};
    epoch.result = checker_->runEpoch(epoch.job, stop);
    return epoch;
  }
  if (!std::exchange(isInStep_, true)) whileInStep([&] { publish(); });
  whileInStep([&] {
    if (QueueClock::now() - keptAlive_ > 200ms) keepAlive();
    if (unread_.empty()) readReports();
  });
  if (!isInStep_) std::this_thread::sleep_for(kShortWait);
  while (!unread_.empty()) {
    const Reply fields = std::move(unread_.front());
    unread_.pop_front();
    if (std::optional<FinishedEpoch> epoch = judge(fields, stop)) return epoch;
  }
  return std::nullopt;
}

void QueueExecutor::whileInStep(const std::function<void()>& action) {
  try {
    if (isInStep_) action();
  } catch (const Outage& outage) {
    isInStep_ = false;
    if (!std::exchange(isAway_, true)) commission_.notify(fmt::format("Trying again: {}.", outage.what()));
  }
}

void QueueExecutor::publish() {
  redis_.post({"DEL", board_.jobs, board_.results});
  for (const std::string& stream : {board_.jobs, board_.results})
    redis_.post({"XGROUP", "CREATE", stream, kGroup, "0", "MKSTREAM"});
  redis_.call({"HSET", board_.notice, "version", kQueueVersion, "settings", settings_});
  keepAlive();
  for (const auto& [ticket, job] : jobs_) postJob(ticket, job);
  redis_.call({"PING"});
  if (std::exchange(isAway_, false))
    commission_.notify(fmt::format("{} is back.", redis_.address().describe()));
}

void QueueExecutor::keepAlive() {
  redis_.post({"HSET", board_.notice, "patience", fmt::to_string(roster_.patience().count())});
  redis_.post({"SADD", kSearchesKey, board_.id});
  for (const std::string_view key : Redis::Command{kSearchesKey, board_.notice, board_.jobs, board_.results})
    redis_.post({"EXPIRE", key, kLifeOfKeys});
  keptAlive_ = QueueClock::now();
}

void QueueExecutor::postJob(uint64_t ticket, const EpochJob& job) {
  redis_.post({"XADD", board_.jobs, "NOMKSTREAM", idOf(ticket), "job", toMessage(job)});
  seemsDrained_ = false;
}

EpochJob QueueExecutor::retire(uint64_t ticket) {
  whileInStep([&] {
    redis_.post({"XACK", board_.jobs, kGroup, idOf(ticket)});
    redis_.post({"XDEL", board_.jobs, idOf(ticket)});
  });
  return std::move(jobs_.extract(ticket).mapped());
}

void QueueExecutor::readReports() {
  const Reply entries =
      redis_.call({"XREADGROUP", "GROUP", kGroup, "coordinator", "COUNT", "8", "BLOCK",
                   fmt::to_string(kShortWait.count()), "NOACK", "STREAMS", board_.results, ">"})[0][1];
  if (entries.size() == 0) return noteSilence();
  Redis::Command deletion{"XDEL", board_.results};
  for (size_t index = 0; index < entries.size(); ++index) {
    deletion.push_back(entries[index][0].text());
    unread_.push_back(entries[index][1]);
  }
  redis_.post(deletion);
}

/// A worker answers before it acknowledges. So if no job was waiting or under way, and still no answer has
/// come, the jobs that are held here have been lost, or their answers refused.
void QueueExecutor::noteSilence() {
  if (std::exchange(seemsDrained_, false)) return publish();
  const Reply group = redis_.call({"XINFO", "GROUPS", board_.jobs})[0];
  seemsDrained_ = !jobs_.empty() && group.field("pending").integer() == 0 &&
                  ticketOf(group.field("last-delivered-id").text()) >= jobs_.rbegin()->first;

  const bool isDeserted = QueueClock::now() - began_ > 500ms && roster_.present().empty();
  if (isDeserted && !isWaiting_)
    commission_.notify(
        fmt::format("Waiting for a worker: run `neurula worker --queue {}`.", redis_.address().describe()));
  isWaiting_ = isDeserted;
}

std::optional<FinishedEpoch> QueueExecutor::judge(const Reply& fields, const std::atomic<bool>& stop) {
  if (const std::string_view version = fields.field("version").text(); version != kQueueVersion) {
    notifyOnce(fmt::format("A worker of version {} is turned away, since this is `{}`.", quote(version),
                           kQueueVersion));
    return std::nullopt;
  }
  Report report;
  try {
    report = fromMessage<Report>(fields.field("report").text());
  } catch (const Error&) {
    notifyOnce("A worker's message is damaged or too large, and is ignored.");
    return std::nullopt;
  }

  Roster::Member* member = roster_.hear(report);
  if (member != nullptr && member->standing == Standing::Refused) refuse(*member);
  if (member == nullptr || member->standing == Standing::Refused || !jobs_.contains(report.ticket))
    return std::nullopt;

  FinishedEpoch epoch{retire(report.ticket), std::move(report.result).value_or(EpochResult()),
                      Roster::identityOf(report)};
  if (member->standing == Standing::Untried || !isPlausible(epoch.result, epoch.job, *checker_)) {
    corrects(epoch, stop);
  } else if (isDueForSpotCheck()) {
    const QueueClock::time_point start = QueueClock::now();
    corrects(epoch, stop);
    spentOnSpotChecks_ += QueueClock::now() - start;
  }
  if (member->standing == Standing::Trusted) roster_.credit(*member, epoch.result.lives, report.seconds);
  return epoch;
}

bool QueueExecutor::isDueForSpotCheck() {
  constexpr int kOneIn = 8;
  constexpr int kTimeForEachChecked = 50;
  return dice_() % kOneIn == 0 &&
         kTimeForEachChecked * (spentOnSpotChecks_ + roster_.usualTime()) < QueueClock::now() - began_;
}

bool QueueExecutor::corrects(FinishedEpoch& epoch, const std::atomic<bool>& stop) {
  Roster::Member* author = roster_.find(std::exchange(epoch.author, ""));
  const EpochResult claimed = std::exchange(epoch.result, checker_->runEpoch(epoch.job, stop));
  if (stop) return false;
  const bool isFalse = toMessage(Report{.result = epoch.result}) != pack(Report{.result = claimed});
  if (author == nullptr || author->standing == Standing::Refused) return isFalse;
  author->standing = isFalse ? Standing::Refused : Standing::Trusted;
  if (isFalse) {
    notifyOnce(fmt::format("The worker {} failed a job or gave a false result, and is turned away.",
                           quote(author->name)));
    refuse(*author);
  }
  return isFalse;
}

void QueueExecutor::refuse(const Roster::Member& member) {
  whileInStep([&] { redis_.post({"HSET", board_.notice, refusalField(member.name), "1"}); });
}

void QueueExecutor::notifyOnce(const std::string& sentence) {
  constexpr size_t kMostSentences = 1000;
  if (said_.size() < kMostSentences && said_.insert(sentence).second) commission_.notify(sentence);
}

}  // namespace neurula::evolve
