#include "runtime/tasks/memory_tasks.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "support/random.hpp"

namespace neurula {
namespace {

using Inputs = std::array<float, 2>;

constexpr Inputs kNeither{0, 0};
constexpr Inputs kFirst{1, 0};
constexpr Inputs kSecond{0, 1};
constexpr Inputs kBoth{1, 1};

constexpr uint32_t kWarmup = 60;
/// As in a truth table, an output has this long to follow its inputs,
constexpr uint32_t kSettling = 5;
/// and is then scored for this long.
constexpr uint32_t kScored = 3;

bool expect(Agent& agent, const Inputs& inputs, bool high, uint32_t situation, uint32_t steps) {
  const std::array expected{high ? 1.0F : 0.0F};
  return agent.hold({inputs, expected, situation}, steps);
}

class Latch final : public OpenLoopTask {
 public:
  uint32_t sensors() const override { return 2; }
  uint32_t actuators() const override { return 1; }
  /// During a pulse that sets, early after it and late after it; then the same for one that resets.
  uint32_t situations() const override { return 6; }
  std::string toToml() const override { return "name = \"latch\"\n"; }
  uint64_t length() const override {
    return kWarmup + 2 * std::accumulate(kGaps.begin(), kGaps.end(), kGaps.size() * (kSettling + kScored));
  }

  void present(Agent& agent, uint64_t seed) const override {
    Random random(seed, Random::Purpose::Task);
    std::vector<std::pair<bool, uint32_t>> pulses;
    for (const uint32_t gap : kGaps) pulses.insert(pulses.end(), {{true, gap}, {false, gap}});
    random.shuffle(pulses);

    if (!agent.hold({kNeither}, kWarmup)) return;
    for (const auto& [set, gap] : pulses) {
      const Inputs& pulse = set ? kFirst : kSecond;
      const uint32_t situation = set ? 0 : 3;
      const uint32_t early = std::min(gap, kEarly);
      const bool goesOn = agent.hold({pulse}, kSettling) && expect(agent, pulse, set, situation, kScored) &&
                          expect(agent, kNeither, set, situation + 1, early) &&
                          expect(agent, kNeither, set, situation + 2, gap - early);
      if (!goesOn) return;
    }
  }

 private:
  /// The longest is twice as long as an internal protein lasts by itself.
  static constexpr std::array<uint32_t, 4> kGaps{4, 10, 20, 40};
  /// So many steps after a pulse count as early.
  static constexpr uint32_t kEarly = 8;
};

class Conditioning final : public OpenLoopTask {
 public:
  uint32_t sensors() const override { return 2; }
  uint32_t actuators() const override { return 1; }
  /// Neither input, before the pairing and after it; each input before it; the pairing; each input after it.
  uint32_t situations() const override { return 7; }
  std::string toToml() const override { return "name = \"conditioning\"\n"; }
  uint64_t length() const override {
    return kWarmup + (2 * kMostUnpaired + 1 + kTrialsAfter) * 2 * (kSettling + kScored);
  }

  void present(Agent& agent, uint64_t seed) const override {
    Random random(seed, Random::Purpose::Task);
    std::vector<Inputs> before(random.between(1, kMostUnpaired), kFirst);
    before.insert(before.end(), random.between(1, kMostUnpaired), kSecond);
    random.shuffle(before);
    std::array<Inputs, kTrialsAfter> after{kFirst, kFirst, kSecond};
    random.shuffle(after);

    const auto trial = [&](const Inputs& inputs, bool paired, uint32_t situation) {
      return agent.hold({inputs}, kSettling) &&
             expect(agent, inputs, paired || inputs != kFirst, situation, kScored) &&
             agent.hold({kNeither}, kSettling) && expect(agent, kNeither, false, paired ? 1 : 0, kScored);
    };
    bool goesOn = agent.hold({kNeither}, kWarmup);
    for (const Inputs& inputs : before) goesOn = goesOn && trial(inputs, false, inputs == kFirst ? 2 : 3);
    goesOn = goesOn && trial(kBoth, true, 4);
    for (const Inputs& inputs : after) goesOn = goesOn && trial(inputs, true, inputs == kFirst ? 5 : 6);
  }

 private:
  static constexpr uint64_t kMostUnpaired = 3;
  static constexpr size_t kTrialsAfter = 3;
};

}  // namespace

std::shared_ptr<const Task> makeLatchTask() { return std::make_shared<Latch>(); }
std::shared_ptr<const Task> makeConditioningTask() { return std::make_shared<Conditioning>(); }

}  // namespace neurula
