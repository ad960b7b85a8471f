#include "evolve/queue/errands.hpp"

#include <fmt/format.h>

namespace neurula::evolve {

EpochJob Errand::job() const {
  auto job = fromMessage<EpochJob>(entry[1].field("job").text());
  if (!isPlausible(job, client->search->pace())) throw Error("it asks for too many lives");
  return job;
}

std::vector<Errand> Courier::takeNew(const Clients& clients) {
  uint32_t milliseconds = 500;
  for (const auto& client : clients)
    milliseconds = std::min(milliseconds, client->patienceInMilliseconds / 4 + 1);
  const std::string wait = fmt::to_string(milliseconds);
  Redis::Command command{"XREADGROUP", "GROUP", kGroup, name_, "COUNT", "1", "BLOCK", wait, "STREAMS"};
  for (const auto& client : clients) command.push_back(client->board.jobs);
  command.insert(command.end(), clients.size(), ">");

  std::vector<Errand> errands;
  const Reply streams = redis_.call(command);
  for (size_t index = 0; index < streams.size(); ++index)
    for (const auto& client : clients)
      if (client->board.jobs == streams[index][0].text()) errands.push_back({client, streams[index][1][0]});
  return errands;
}

// XAUTOCLAIM for one job looks at only ten, and a thousand may be under way.
std::vector<Errand> Courier::takeLate(const Clients& clients) {
  for (const auto& client : clients) {
    const std::string& jobs = client->board.jobs;
    const std::string patience = fmt::to_string(client->patienceInMilliseconds.load());
    const Reply late = redis_.call({"XPENDING", jobs, kGroup, "IDLE", patience, "-", "+", "1"});
    if (late.size() == 0) continue;
    const Reply entry = redis_.call({"XCLAIM", jobs, kGroup, name_, patience, late[0][0].text()})[0];
    if (entry.size() > 0) return {{client, entry}};
  }
  return {};
}

bool Courier::isWanted(const Errand& errand) {
  const Board& board = errand.client->board;
  return redis_.call({"HMGET", board.notice, "version"})[0].text() == kQueueVersion &&
         redis_.call({"XPENDING", board.jobs, kGroup, errand.id(), errand.id(), "1"}).size() > 0;
}

void Courier::answer(const Errand& errand, std::optional<EpochResult> result, QueueClock::duration time) {
  send(*errand.client, {.ticket = ticketOf(errand.id()),
                        .result = std::move(result),
                        .seconds = std::chrono::duration<float>(time).count()});
  redis_.post({"XACK", errand.client->board.jobs, kGroup, errand.id()});
}

void Courier::send(const Client& client, Report report) {
  report.worker = name_;
  report.secret = secret_;
  redis_.post({"XADD", client.board.results, "NOMKSTREAM", "*", "version", kQueueVersion, "report",
               toMessage(report)});
}

}  // namespace neurula::evolve
