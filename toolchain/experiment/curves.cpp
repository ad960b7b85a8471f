#include "toolchain/experiment/curves.hpp"

#include <algorithm>
#include <iterator>
#include <limits>
#include <set>

#include "toolchain/experiment/statistics.hpp"

namespace neurula {
namespace {

constexpr uint64_t kEndless = std::numeric_limits<uint64_t>::max();

/// The lives between which each run of an experiment has a score.
struct CurveExtent {
  uint64_t first = 0;
  uint64_t last = kEndless;

  explicit CurveExtent(const Experiment& experiment) {
    for (const RunRecord& run : experiment.runs) {
      first = std::max(first, run.rounds.empty() ? kEndless : run.rounds.front().lives);
      if (run.ending == RunRecord::Ending::OutOfBudget) last = std::min(last, run.maxLives);
    }
  }
};

/// Places that are close enough on a linear axis and on a logarithmic one, with each curve's ends.
std::set<uint64_t> placesOfCurves(std::span<const Experiment> experiments) {
  constexpr uint64_t kStepsInAll = 300;
  constexpr uint64_t kStepsToDouble = 30;
  uint64_t end = 0;
  for (const Experiment& experiment : experiments)
    for (const RunRecord& run : experiment.runs) end = std::max(end, run.lives);

  std::set<uint64_t> places;
  for (uint64_t lives = 1; lives < end; lives += 1 + std::min(lives / kStepsToDouble, end / kStepsInAll))
    places.insert(lives);
  for (const Experiment& experiment : experiments) {
    const CurveExtent extent(experiment);
    places.insert({std::min(extent.first, end), std::min(extent.last, end)});
  }
  return places;
}

}  // namespace

std::vector<page::Comparison::Curve> quartileCurves(std::span<const Experiment> experiments) {
  const std::set<uint64_t> places = placesOfCurves(experiments);
  std::vector<page::Comparison::Curve> curves;
  for (const Experiment& experiment : experiments) {
    const CurveExtent extent(experiment);
    page::Comparison::Curve& curve = curves.emplace_back();
    for (const uint64_t lives : places) {
      if (lives < extent.first || lives > extent.last) continue;
      std::vector<double> scores;
      for (const RunRecord& run : experiment.runs) {
        const auto latest =
            std::prev(std::ranges::upper_bound(run.rounds, lives, {}, &evolve::RoundStatistics::lives));
        scores.push_back(experiment.yardstick.scoreOf(latest->bestFitness, latest->bestMerit));
      }
      curve.emplace_back(lives, statistics::quartiles(std::move(scores)));
    }
  }
  return curves;
}

}  // namespace neurula
