#include "runtime/world/setup.hpp"

#include <tuple>

namespace neurula {

Rows TaskSource::readRows(const PortNames& sensors, const PortNames& actuators) const {
  return csv ? neurula::readRows(*csv, kind.value(), sensors, actuators) : *rows;
}

Setup Setup::overriddenBy(const Setup& changes) const {
  Setup result = *this;
  const auto take = [&](auto member) {
    if (changes.*member) result.*member = changes.*member;
  };
  if (changes.size) std::tie(result.size, result.sizeOrigin) = std::tie(changes.size, changes.sizeOrigin);
  take(&Setup::sensors);
  take(&Setup::actuators);
  result.settings.insert(result.settings.end(), changes.settings.begin(), changes.settings.end());
  take(&Setup::adultAt);
  take(&Setup::layout);
  const bool replacesRows = task && changes.task && changes.task->kind;  // Their columns give the segments.
  if (changes.segments || replacesRows) result.segments = changes.segments;
  take(&Setup::hasLoneActuator);
  take(&Setup::noise);
  take(&Setup::searchSeed);
  if ((changes.task && task) || changes.episodes)
    std::tie(result.episodes, result.episodesOrigin) = std::tie(changes.episodes, changes.episodesOrigin);
  const bool keepsData = changes.task && changes.task->isData && task && task->isData;
  result.data = (changes.task && task && !keepsData ? DataOptions() : data).overriddenBy(changes.data);
  if (data.encoding && !result.data.encoding)  // The ports that it gave go with it.
    std::tie(result.sensors, result.actuators) = std::tie(changes.sensors, changes.actuators);
  take(&Setup::task);
  take(&Setup::timing);
  if (changes.task || changes.steps) result.steps = changes.steps;
  take(&Setup::injuries);
  if (changes.task || changes.tolerance) result.tolerance = changes.tolerance;
  if ((changes.task && !keepsData) || changes.goal) result.goal = changes.goal;
  if (!changes.modelTable.empty())
    std::tie(result.modelTable, result.modelTableOrigin) =
        std::tie(changes.modelTable, changes.modelTableOrigin);
  if (changes.task || changes.steps || changes.expectations) result.expectations = changes.expectations;
  return result;
}

}  // namespace neurula
