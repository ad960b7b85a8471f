#pragma once

#include <deque>

#include "evolve/queue/protocol.hpp"

namespace neurula::evolve {

struct WorkerRate {
  std::string name;
  double livesPerSecond = 0;
};

/// What a search knows of its workers: which are alive, how fast they are, and whether it trusts them.
class WorkerRegistry {
 public:
  enum class Trust : uint8_t { Untried, Trusted, Refused };

  struct Record {
    std::string name;
    Trust trust = Trust::Untried;
    QueueClock::time_point firstSeen, lastSeen;
    double recentLives = 0;  ///< A count that decays exponentially, as it stood at `lastSeen`.
  };

  /// The key of the message's sender: its name and its secret.
  static std::string keyOf(const WorkerMessage& message);

  /// Notes that the message's sender is alive, and returns its record, which is valid until the next call.
  /// Returns null for a new worker where the registry is full.
  Record* markSeen(const WorkerMessage& message);
  /// Counts an epoch whose result has been accepted from a worker.
  void countEpoch(Record& worker, uint64_t lives, float seconds);
  /// Returns null for a worker that was dropped to make room.
  Record* find(const std::string& key);

  /// The workers that have been seen lately and are not refused, the fastest first.
  std::vector<WorkerRate> activeWorkers() const;
  /// The median time of the latest epochs.
  std::chrono::milliseconds usualEpochTime() const;
  /// How long a job may be under way before an idle worker takes it too.
  std::chrono::milliseconds patience() const { return std::chrono::milliseconds(20) + 3 * usualEpochTime(); }

 private:
  std::map<std::string, Record> records_;
  std::deque<float> recentSeconds_;
};

}  // namespace neurula::evolve
