#pragma once

#include <functional>
#include <string>

#include "runtime/model/world.hpp"

namespace neurula {

/// What a search improves, in its task's own terms.
struct Yardstick {
  std::string unit;
  bool lessIsBetter;
  /// From a fitness and a merit, as `World::merit` has it.
  std::function<double(double, double)> scoreOf;
};

Yardstick yardstickOf(const World& world);

}  // namespace neurula
