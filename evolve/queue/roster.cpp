#include "evolve/queue/roster.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostMembers = 16'384;
constexpr auto kUntilAbsent = 5s;
constexpr std::chrono::duration<double> kMemory = 10s;

double fading(QueueClock::duration time) { return std::exp(-time / kMemory); }

}  // namespace

std::string Roster::identityOf(const Report& report) {
  return fmt::format("{:.{}} {}", report.worker, Report::kLongestName, report.secret);
}

Roster::Member* Roster::find(const std::string& identity) {
  const auto found = members_.find(identity);
  return found == members_.end() ? nullptr : &found->second;
}

Roster::Member* Roster::hear(const Report& report) {
  const QueueClock::time_point now = QueueClock::now();
  const std::string identity = identityOf(report);
  Member* member = find(identity);
  if (member == nullptr) {
    if (members_.size() == kMostMembers)
      std::erase_if(members_, [&](const auto& entry) { return now - entry.second.heard > kUntilAbsent; });
    if (members_.size() == kMostMembers) return nullptr;
    member = &members_[identity];
    *member = {.name = printable(report.worker.substr(0, Report::kLongestName)), .joined = now, .heard = now};
  }
  member->recentLives *= fading(now - member->heard);
  member->heard = now;
  return member;
}

void Roster::credit(Member& member, uint64_t lives, float seconds) {
  constexpr size_t kEpochsRemembered = 32;
  constexpr float kLongest = 3600;
  member.recentLives += static_cast<double>(lives);
  if (seconds >= 0) recentSeconds_.push_back(std::min(seconds, kLongest));
  if (recentSeconds_.size() > kEpochsRemembered) recentSeconds_.pop_front();
}

std::vector<WorkerRate> Roster::present() const {
  const QueueClock::time_point now = QueueClock::now();
  std::vector<WorkerRate> rates;
  for (const auto& [identity, member] : members_) {
    if (member.standing == Standing::Refused || now - member.heard > kUntilAbsent) continue;
    const double seconds = kMemory.count() * (1 - fading(now - member.joined + 1ms));
    rates.push_back({member.name, member.recentLives * fading(now - member.heard) / seconds});
  }
  std::ranges::sort(rates, std::greater(), &WorkerRate::livesPerSecond);
  return rates;
}

std::chrono::milliseconds Roster::usualTime() const {
  if (recentSeconds_.empty()) return 300ms;
  std::vector<float> seconds(recentSeconds_.begin(), recentSeconds_.end());
  const auto median = seconds.begin() + std::ssize(seconds) / 2;
  std::ranges::nth_element(seconds, median);
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<float>(*median));
}

}  // namespace neurula::evolve
