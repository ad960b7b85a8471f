#include "runtime/data/scale.hpp"

#include <algorithm>

#include "support/assert.hpp"

namespace neurula {
namespace {

/// Leaves each value once, so that neither a common value nor a code such as 9999 moves the quantiles. Then
/// it drops those that lie more than `reach` times the width of the middle four fifths outside those.
void keepUsual(std::vector<double>& values, double reach) {
  values.erase(std::unique(values.begin(), values.end()), values.end());
  NEURULA_ASSERT(values.size() >= 2);
  const size_t tail = (values.size() + 8) / 10;
  const double low = values[tail];
  const double high = values[values.size() - 1 - tail];
  if (high <= low) return;
  const double slack = reach * (high - low);
  std::erase_if(values, [&](double value) { return value < low - slack || value > high + slack; });
}

}  // namespace

std::vector<double> scaleForInput(std::vector<double> values) {
  constexpr size_t kPieces = 8;
  constexpr double kCrowdedShare = 0.1;
  keepUsual(values, 1.5);
  const double middle = (values[values.size() / 2] - values.front()) / (values.back() - values.front());
  const bool isSkewed = std::min(middle, 1 - middle) < kCrowdedShare;
  const size_t pieces = isSkewed ? std::min(kPieces, values.size() - 1) : 1;
  std::vector<double> scale;
  for (size_t knot = 0; knot <= pieces; ++knot) scale.push_back(values[knot * (values.size() - 1) / pieces]);
  return scale;
}

std::vector<double> scaleForTarget(std::vector<double> values) {
  keepUsual(values, 10);
  return {values.front(), values.back()};
}

}  // namespace neurula
