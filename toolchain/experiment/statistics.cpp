#include "toolchain/experiment/statistics.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numbers>
#include <numeric>

namespace neurula::statistics {
namespace {

/// How many runs end after the same number of lives, and how many of those are solved.
struct Endings {
  double all = 0;
  double solved = 0;

  void add(const Wait& wait) {
    all += 1;
    solved += wait.isSolved ? 1 : 0;
  }
};

RankTest normalTest(double excess, double variance) {
  if (variance <= 0) return {};
  const double z = excess / std::sqrt(variance);
  return {z, std::erfc(std::fabs(z) / std::numbers::sqrt2)};
}

}  // namespace

std::array<double, 2> wilsonInterval(size_t successes, size_t trials) {
  constexpr double kZ = 1.959963984540054;
  const auto hits = static_cast<double>(successes);
  const auto count = static_cast<double>(trials);
  const double middle = hits + kZ * kZ / 2;
  const double reach = kZ * std::sqrt(hits * (count - hits) / count + kZ * kZ / 4);
  const double whole = count + kZ * kZ;
  return {successes == 0 ? 0 : (middle - reach) / whole, successes == trials ? 1 : (middle + reach) / whole};
}

std::array<double, 3> quartiles(std::vector<double> values) {
  std::ranges::sort(values);
  const auto quartile = [&](size_t number) {
    const size_t quarters = number * (values.size() - 1);
    return std::lerp(values[quarters / 4], values[(quarters + 3) / 4], static_cast<double>(quarters % 4) / 4);
  };
  return {quartile(1), quartile(2), quartile(3)};
}

std::vector<std::pair<uint64_t, double>> solvedShares(std::span<const Wait> waits) {
  std::map<uint64_t, Endings> byLives;
  for (const Wait& wait : waits) byLives[wait.lives].add(wait);

  std::vector<std::pair<uint64_t, double>> shares;
  auto running = static_cast<double>(waits.size());
  double unsolvedShare = 1;
  for (const auto& [lives, endings] : byLives) {
    unsolvedShare *= 1 - endings.solved / running;
    shares.emplace_back(lives, 1 - unsolvedShare);
    running -= endings.all;
  }
  return shares;
}

std::optional<uint64_t> livesToSolve(std::span<const Wait> waits, double share) {
  constexpr double kRounding = 1e-9;
  for (const auto& [lives, solved] : solvedShares(waits))
    if (solved >= share - kRounding) return lives;
  return std::nullopt;
}

RankTest logRank(std::span<const Wait> first, std::span<const Wait> second) {
  std::map<uint64_t, std::array<Endings, 2>> byLives;
  for (const Wait& wait : first) byLives[wait.lives][0].add(wait);
  for (const Wait& wait : second) byLives[wait.lives][1].add(wait);

  // If the samples are alike, the runs that are solved at each moment are a random draw from those that are
  // still running, so the first sample's count among them is hypergeometric.
  auto runningInFirst = static_cast<double>(first.size());
  auto running = static_cast<double>(first.size() + second.size());
  double excess = 0;
  double variance = 0;
  for (const auto& [lives, endings] : byLives) {
    const double solved = endings[0].solved + endings[1].solved;
    const double share = runningInFirst / running;
    excess += endings[0].solved - solved * share;
    if (running > 1) variance += solved * share * (1 - share) * (running - solved) / (running - 1);
    runningInFirst -= endings[0].all;
    running -= endings[0].all + endings[1].all;
  }
  return normalTest(excess, variance);
}

RankTest mannWhitney(std::span<const double> first, std::span<const double> second) {
  std::map<double, std::array<double, 2>> counts;
  for (const double value : first) counts[value][0] += 1;
  for (const double value : second) counts[value][1] += 1;

  double wins = 0;
  double belowInSecond = 0;
  double ties = 0;
  for (const auto& [value, count] : counts) {
    const double tied = count[0] + count[1];
    wins += count[0] * (belowInSecond + count[1] / 2);
    belowInSecond += count[1];
    ties += tied * tied * tied - tied;
  }
  const auto pairs = static_cast<double>(first.size() * second.size());
  const auto all = static_cast<double>(first.size() + second.size());
  const double excess = wins - pairs / 2;
  return normalTest(std::copysign(std::max(std::fabs(excess) - 0.5, 0.0), excess),
                    pairs / 12 * (all + 1 - ties / (all * (all - 1))));
}

std::vector<double> holm(std::span<const double> values) {
  std::vector<size_t> order(values.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](size_t index) { return values[index]; });

  std::vector<double> corrected(values.size());
  auto testsLeft = static_cast<double>(values.size());
  double highest = 0;
  for (const size_t index : order) {
    highest = std::max(highest, std::min(1.0, values[index] * testsLeft));
    corrected[index] = highest;
    testsLeft -= 1;
  }
  return corrected;
}

}  // namespace neurula::statistics
