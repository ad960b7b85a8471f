#pragma once

#include <cmath>
#include <cstdint>

namespace neurula {

/// The mean and the spread of a series of measurements, by Welford's method.
class Sample {
 public:
  void add(double value) {
    const double step = value - mean_;
    mean_ += step / static_cast<double>(++count_);
    squares_ += step * (value - mean_);
  }

  uint64_t count() const { return count_; }
  double mean() const { return mean_; }
  /// The standard deviation of one measurement, or 0 with fewer than two.
  double deviation() const { return count_ < 2 ? 0 : std::sqrt(squares_ / static_cast<double>(count_ - 1)); }
  /// The standard deviation of the mean.
  double standardError() const { return count_ == 0 ? 0 : deviation() / std::sqrt(count_); }

 private:
  uint64_t count_ = 0;
  double mean_ = 0;
  double squares_ = 0;  ///< The sum of the squared distances from the mean.
};

}  // namespace neurula
