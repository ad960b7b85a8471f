// What a search and its workers put in Redis. docs/workers.md describes the keys.
#pragma once

#include <chrono>
#include <functional>
#include <map>

#include "evolve/search.hpp"

namespace neurula::evolve {

/// Workers of any other version might not give the same bits.
inline constexpr std::string_view kQueueVersion = NEURULA_VERSION " (messages 1)";
inline constexpr size_t kMessageLimitInMiB = 64;

inline constexpr std::string_view kSearchesKey = "neurula:searches";
/// The consumer group of every stream.
inline constexpr std::string_view kGroup = "neurula";

using QueueClock = std::chrono::steady_clock;
using SearchSettings = std::map<std::string, std::string>;
/// Takes a sentence for the user.
using Notifier = std::function<void(const std::string&)>;

/// One search's keys.
struct Board {
  explicit Board(std::string_view itsId);

  std::string id, notice, jobs, results;
};

/// A job's ticket is the first number of its id in the stream.
std::string idOf(uint64_t ticket);
uint64_t ticketOf(std::string_view id);

/// The field of a notice that turns a worker away.
std::string refusalField(std::string_view worker);

/// What a worker sends: an epoch's result, or only word that it is there.
struct Report {
  static constexpr size_t kLongestName = 100;

  std::string worker;
  /// Others can see a worker's name, but not this, so they cannot borrow its good standing.
  uint64_t secret = 0;
  uint64_t ticket = 0;                ///< 0 with no job.
  std::optional<EpochResult> result;  ///< Nothing where the job failed.
  float seconds = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(worker, secret, ticket, result, seconds);
  }
};

/// For `SearchSettings`, `EpochJob` and `Report`. Both throw `Error` for a message over the limit, and the
/// second for one that is damaged.
template <class Message>
Bytes toMessage(const Message& message);
template <class Message>
Message fromMessage(std::string_view bytes);

/// Whether the job is one that the search's coordinator could have made.
bool isPlausible(const EpochJob& job, const Pace& pace);
/// Whether the result could be the job's, as far as that can be told without living it.
bool isPlausible(const EpochResult& result, const EpochJob& job, Worker& worker);

}  // namespace neurula::evolve
