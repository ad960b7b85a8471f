#include "evolve/queue/protocol.hpp"

#include <fmt/format.h>

#include <cereal/types/map.hpp>
#include <cmath>

#include "evolve/serialization.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

void requireWithinLimit(std::string_view bytes) {
  if (bytes.size() <= kMessageLimitInMiB << 20) return;
  throw Error(fmt::format("a message for the queue is over the limit of {} MiB", kMessageLimitInMiB),
              "use a smaller task or `population`");
}

}  // namespace

SearchKeys::SearchKeys(std::string_view searchId)
    : id(searchId),
      notice(fmt::format("neurula:{}:notice", id)),
      jobs(fmt::format("neurula:{}:jobs", id)),
      results(fmt::format("neurula:{}:results", id)) {}

std::string entryIdOf(uint64_t jobNumber) { return fmt::format("{}-0", jobNumber); }
uint64_t jobNumberOf(std::string_view entryId) {
  return parseNumber<uint64_t>(entryId.substr(0, entryId.find('-'))).value_or(0);
}

std::string refusalField(std::string_view worker) { return fmt::format("refused:{}", worker); }

template <class Message>
Bytes toMessage(const Message& message) {
  Bytes bytes = pack(message);
  requireWithinLimit(bytes);
  return bytes;
}

template <class Message>
Message fromMessage(std::string_view bytes) {
  requireWithinLimit(bytes);
  return unpack<Message>(bytes);
}

template Bytes toMessage(const StoredSettings&);
template Bytes toMessage(const EpochJob&);
template Bytes toMessage(const WorkerMessage&);
template StoredSettings fromMessage(std::string_view);
template EpochJob fromMessage(std::string_view);
template WorkerMessage fromMessage(std::string_view);

bool isPlausible(const EpochJob& job, const Pace& pace) {
  return job.quota <= job.limit && job.limit <= pace.longestEpoch + pace.longestTrial;
}

bool isPlausible(const EpochResult& result, const EpochJob& job, Worker& worker) {
  const bool spentItsQuota = result.lives >= job.quota || (result.nominates && result.lives > 0);
  if (!spentItsQuota || result.lives > job.limit || !std::isfinite(result.best.merit) ||
      !std::isfinite(result.best.noise) || !isPlausibleScore(result.best.fitness) ||
      !isPlausibleScore(result.meanFitness) || !isPlausibleScore(result.diversity))
    return false;
  try {
    worker.validate(result);
    return true;
  } catch (const Error&) {
    return false;
  }
}

}  // namespace neurula::evolve
