#include "evolve/breeding/mistake.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace neurula::evolve {

void Mistake::keepTellingSensors(std::vector<uint32_t>& sensors) const {
  const auto differs = [&](size_t other, uint32_t sensor) {
    return (table->inputs(other)[sensor] > 0) != (table->inputs(row)[sensor] > 0);
  };
  // Each row with the opposite target, and how many of the sensors that are left tell it apart.
  std::vector<std::pair<size_t, ptrdiff_t>> opposites;
  for (size_t other = 0; other < table->size(); ++other)
    if (!std::isnan(table->expected(other)[actuator]) && wantsHigh(other) != isTooLow())
      opposites.emplace_back(other, std::ranges::count_if(sensors, std::bind_front(differs, other)));

  for (const uint32_t sensor : std::exchange(sensors, {})) {
    const auto needsIt = [&](const auto& opposite) {
      return opposite.second == 1 && differs(opposite.first, sensor);
    };
    if (std::ranges::any_of(opposites, needsIt)) {
      sensors.push_back(sensor);
      continue;
    }
    for (auto& [other, telling] : opposites) telling -= differs(other, sensor) ? 1 : 0;
  }
}

}  // namespace neurula::evolve
