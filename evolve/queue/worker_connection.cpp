#include "evolve/queue/worker_connection.hpp"

#include <fmt/format.h>

namespace neurula::evolve {

EpochJob ClaimedJob::decode() const {
  auto job = fromMessage<EpochJob>(entry[1].field("job").text());
  if (!isPlausible(job, owner->search->pace())) throw Error("it asks for too many lives");
  return job;
}

std::vector<ClaimedJob> WorkerConnection::claimNew(const RemoteSearches& searches) {
  uint32_t milliseconds = 500;
  for (const auto& remote : searches)
    milliseconds = std::min(milliseconds, remote->patienceInMilliseconds / 4 + 1);
  const std::string wait = fmt::to_string(milliseconds);
  Redis::Command command{"XREADGROUP", "GROUP", kGroup, name_, "COUNT", "1", "BLOCK", wait, "STREAMS"};
  for (const auto& remote : searches) command.push_back(remote->keys.jobs);
  command.insert(command.end(), searches.size(), ">");

  std::vector<ClaimedJob> claimed;
  const Reply streams = redis_.call(command);
  for (size_t index = 0; index < streams.size(); ++index)
    for (const auto& remote : searches)
      if (remote->keys.jobs == streams[index][0].text()) claimed.push_back({remote, streams[index][1][0]});
  return claimed;
}

// XAUTOCLAIM would be one command, but for one job it looks at only ten, and a thousand may be under way.
std::vector<ClaimedJob> WorkerConnection::claimOverdue(const RemoteSearches& searches) {
  for (const auto& remote : searches) {
    const std::string& jobs = remote->keys.jobs;
    const std::string patience = fmt::to_string(remote->patienceInMilliseconds.load());
    const Reply overdue = redis_.call({"XPENDING", jobs, kGroup, "IDLE", patience, "-", "+", "1"});
    if (overdue.size() == 0) continue;
    const Reply entry = redis_.call({"XCLAIM", jobs, kGroup, name_, patience, overdue[0][0].text()})[0];
    if (entry.size() > 0) return {{remote, entry}};
  }
  return {};
}

bool WorkerConnection::isStillWanted(const ClaimedJob& job) {
  const SearchKeys& keys = job.owner->keys;
  return redis_.call({"HMGET", keys.notice, "version"})[0].text() == kQueueVersion &&
         redis_.call({"XPENDING", keys.jobs, kGroup, job.entryId(), job.entryId(), "1"}).size() > 0;
}

void WorkerConnection::answer(const ClaimedJob& job, std::optional<EpochResult> result,
                              QueueClock::duration time) {
  send(*job.owner, {.jobNumber = jobNumberOf(job.entryId()),
                    .result = std::move(result),
                    .seconds = std::chrono::duration<float>(time).count()});
  redis_.post({"XACK", job.owner->keys.jobs, kGroup, job.entryId()});
}

void WorkerConnection::send(const RemoteSearch& remote, WorkerMessage message) {
  message.worker = name_;
  message.secret = secret_;
  redis_.post({"XADD", remote.keys.results, "NOMKSTREAM", "*", "version", kQueueVersion, "report",
               toMessage(message)});
}

}  // namespace neurula::evolve
