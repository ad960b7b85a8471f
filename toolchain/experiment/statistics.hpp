// The estimates and tests with which groups of runs are compared. No sample may be empty.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

namespace neurula::statistics {

/// Wilson's 95% interval for the share of successes.
std::array<double, 2> wilsonInterval(size_t successes, size_t trials);

/// The three quartiles, each interpolated between the two nearest values.
std::array<double, 3> quartiles(std::vector<double> values);

/// How long a run was watched. One that was not solved is censored: it would have needed more lives.
struct Wait {
  uint64_t lives = 0;
  bool isSolved = false;
};

/// Kaplan and Meier's estimate of the share of runs that is solved, at each number of lives where a run ends.
std::vector<std::pair<uint64_t, double>> solvedShares(std::span<const Wait> waits);

/// The lives at which that estimate reaches `share`, if it does.
std::optional<uint64_t> livesToSolve(std::span<const Wait> waits, double share);

/// A two-sided test of two samples. Where they hold no evidence at all, `z` is 0 and `p` is 1.
struct RankTest {
  double z = 0;  ///< Standard normal if the samples are alike, and positive where the first is ahead.
  double p = 1;
};

/// The log-rank test. The sample that is solved sooner is ahead.
RankTest logRank(std::span<const Wait> first, std::span<const Wait> second);

/// Mann and Whitney's test, corrected for ties and for continuity. The sample with larger values is ahead.
RankTest mannWhitney(std::span<const double> first, std::span<const double> second);

/// Holm's correction of p-values for the number of tests.
std::vector<double> holm(std::span<const double> values);

}  // namespace neurula::statistics
