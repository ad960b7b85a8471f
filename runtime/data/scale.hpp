// Chooses the scale of a column of numbers, as `ColumnEncoding::scale` has it.
#pragma once

#include <vector>

namespace neurula {

/// `values` must be sorted, and at least two must differ. The scale leaves out outliers, and is a straight
/// line unless the values crowd at one end. It then follows their quantiles.
std::vector<double> scaleForInput(std::vector<double> values);

/// The same for a target. Its scale is always a straight line, so that squared errors keep their meaning, and
/// it leaves out only gross outliers, since no output can reach those.
std::vector<double> scaleForTarget(std::vector<double> values);

}  // namespace neurula
