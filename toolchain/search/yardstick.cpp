#include "toolchain/search/yardstick.hpp"

#include <algorithm>

namespace neurula {

Yardstick yardstickOf(const World& world) {
  const Goal& goal = world.goal;
  if (goal.isDataSet)
    return {"error on the training rows", true, [](double /*fitness*/, double merit) { return -merit; }};
  if (goal.isOpenEnded())
    return {"mean return", false, [](double /*fitness*/, double merit) { return merit; }};
  if (goal.isEpisodic)
    return {"mean return", false,
            [most = *goal.highestReturn](double fitness, double /*merit*/) { return fitness * most; }};
  if (std::ranges::count(world.measureNames(), "epochs") > 0)
    return {"epochs to learn", true, [](double fitness, double merit) { return fitness - 1 - merit; }};
  return {"fitness", false, [](double fitness, double /*merit*/) { return fitness; }};
}

}  // namespace neurula
