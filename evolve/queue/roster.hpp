#pragma once

#include <deque>

#include "evolve/queue/board.hpp"

namespace neurula::evolve {

struct WorkerRate {
  std::string name;
  double livesPerSecond = 0;
};

/// What a coordinator knows of its workers.
class Roster {
 public:
  enum class Standing : uint8_t { Untried, Trusted, Refused };

  struct Member {
    std::string name;
    Standing standing = Standing::Untried;
    QueueClock::time_point joined, heard;
    double recentLives = 0;  ///< They fade with time, and this is as of `heard`.
  };

  /// The member stays where it is until the next call. Null where there are too many to keep track of.
  Member* hear(const Report& report);
  /// Counts an epoch that has been accepted from a member.
  void credit(Member& member, uint64_t lives, float seconds);
  /// Null where it has been forgotten.
  Member* find(const std::string& identity);
  static std::string identityOf(const Report& report);

  /// Those that have been heard from lately and are not refused, the fastest first.
  std::vector<WorkerRate> present() const;
  /// How long an epoch has taken lately.
  std::chrono::milliseconds usualTime() const;
  /// How long a job may be under way before an idle worker takes it too.
  std::chrono::milliseconds patience() const { return std::chrono::milliseconds(20) + 3 * usualTime(); }

 private:
  std::map<std::string, Member> members_;
  std::deque<float> recentSeconds_;
};

}  // namespace neurula::evolve
