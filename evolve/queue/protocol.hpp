// The keys and messages that a search and its workers share in Redis. docs/workers.md describes the keys.
#pragma once

#include <chrono>
#include <functional>

#include "evolve/search.hpp"
#include "evolve/stored_settings.hpp"

namespace neurula::evolve {

/// A search and a worker must have the same version, since others might not give the same bits. Raise the
/// number whenever a message changes its form.
inline constexpr std::string_view kQueueVersion = NEURULA_VERSION " (messages 2)";
inline constexpr size_t kMessageLimitInMiB = 64;

/// The set of the ids of all searches on the server.
inline constexpr std::string_view kSearchesKey = "neurula:searches";
/// The consumer group of every stream.
inline constexpr std::string_view kGroup = "neurula";

using QueueClock = std::chrono::steady_clock;
/// Shows a sentence to the user.
using Notifier = std::function<void(const std::string&)>;

/// The names of one search's keys.
struct SearchKeys {
  explicit SearchKeys(std::string_view searchId);

  std::string id;
  std::string notice;   ///< A hash that tells workers about the search.
  std::string jobs;     ///< A stream of `EpochJob`.
  std::string results;  ///< A stream of `WorkerMessage`.
};

/// A job has a number above 0, and its entry in the stream has the id `NUMBER-0`.
std::string entryIdOf(uint64_t jobNumber);
uint64_t jobNumberOf(std::string_view entryId);

/// The field of a search's notice that, once set, tells this worker that it is turned away.
std::string refusalField(std::string_view worker);

/// What a worker sends to a search: its answer to a job, or a heartbeat.
struct WorkerMessage {
  static constexpr size_t kLongestName = 100;

  std::string worker;
  /// Other workers can read this one's name but not its secret, so they cannot borrow the search's trust in
  /// it.
  uint64_t secret = 0;
  uint64_t jobNumber = 0;             ///< 0 in a heartbeat.
  std::optional<EpochResult> result;  ///< Nothing where the job failed.
  float seconds = 0;                  ///< How long the job took.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(worker, secret, jobNumber, result, seconds);
  }
};

/// These serialise `StoredSettings`, `EpochJob` and `WorkerMessage`. Both throw `Error` for a message over
/// the limit, and `fromMessage` also for one that is damaged.
template <class Message>
Bytes toMessage(const Message& message);
template <class Message>
Message fromMessage(std::string_view bytes);

/// Whether the job is one that the search's coordinator could have made.
bool isPlausible(const EpochJob& job, const Pace& pace);
/// Whether the result could be the job's, as far as that can be told without running the job again.
bool isPlausible(const EpochResult& result, const EpochJob& job, Worker& worker);

}  // namespace neurula::evolve
