#include "evolve/queue/worker_registry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

using namespace std::chrono_literals;

constexpr size_t kMostWorkers = 16'384;
constexpr auto kInactiveAfter = 5s;
constexpr std::chrono::duration<double> kDecayTime = 10s;

double decayOver(QueueClock::duration time) { return std::exp(-time / kDecayTime); }

}  // namespace

std::string WorkerRegistry::keyOf(const WorkerMessage& message) {
  return fmt::format("{:.{}} {}", message.worker, WorkerMessage::kLongestName, message.secret);
}

WorkerRegistry::Record* WorkerRegistry::find(const std::string& key) {
  const auto found = records_.find(key);
  return found == records_.end() ? nullptr : &found->second;
}

WorkerRegistry::Record* WorkerRegistry::markSeen(const WorkerMessage& message) {
  const QueueClock::time_point now = QueueClock::now();
  const std::string key = keyOf(message);
  Record* worker = find(key);
  if (worker == nullptr) {
    if (records_.size() == kMostWorkers)
      std::erase_if(records_,
                    [&](const auto& entry) { return now - entry.second.lastSeen > kInactiveAfter; });
    if (records_.size() == kMostWorkers) return nullptr;
    worker = &records_[key];
    *worker = {.name = printable(message.worker.substr(0, WorkerMessage::kLongestName)),
               .firstSeen = now,
               .lastSeen = now};
  }
  worker->recentLives *= decayOver(now - worker->lastSeen);
  worker->lastSeen = now;
  return worker;
}

void WorkerRegistry::countEpoch(Record& worker, uint64_t lives, float seconds) {
  constexpr size_t kEpochsRemembered = 32;
  constexpr float kLongestSeconds = 3600;
  NEURULA_ASSERT(worker.trust == Trust::Trusted);
  worker.recentLives += static_cast<double>(lives);
  if (seconds >= 0) recentSeconds_.push_back(std::min(seconds, kLongestSeconds));
  if (recentSeconds_.size() > kEpochsRemembered) recentSeconds_.pop_front();
}

std::vector<WorkerRate> WorkerRegistry::activeWorkers() const {
  const QueueClock::time_point now = QueueClock::now();
  std::vector<WorkerRate> rates;
  for (const auto& [key, worker] : records_) {
    if (worker.trust == Trust::Refused || now - worker.lastSeen > kInactiveAfter) continue;
    const double seconds = kDecayTime.count() * (1 - decayOver(now - worker.firstSeen + 1ms));
    rates.push_back({worker.name, worker.recentLives * decayOver(now - worker.lastSeen) / seconds});
  }
  std::ranges::sort(rates, std::greater(), &WorkerRate::livesPerSecond);
  return rates;
}

std::chrono::milliseconds WorkerRegistry::usualEpochTime() const {
  if (recentSeconds_.empty()) return 300ms;
  std::vector<float> seconds(recentSeconds_.begin(), recentSeconds_.end());
  const auto median = seconds.begin() + std::ssize(seconds) / 2;
  std::ranges::nth_element(seconds, median);
  return std::chrono::ceil<std::chrono::milliseconds>(std::chrono::duration<float>(*median));
}

}  // namespace neurula::evolve
