#include "runtime/world/setup.hpp"

#include <tuple>

#include "runtime/data/searched_rows.hpp"

namespace neurula {
namespace {

/// A setup's options for its data. Its listed rows do not fit new data or a new split, and then only say what
/// was trained on.
DataOptions optionsToKeep(const Setup& setup, const Setup& changes) {
  DataOptions options = setup.data;
  if (!changes.task && !options.isSplitAgainBy(changes.data)) return options;
  if (const std::shared_ptr<const SearchedRows> rows = setup.searchedRows()) options.searched.push_back(rows);
  options.listed = nullptr;
  return options;
}

}  // namespace

Rows TaskSource::readRows(const PortNames& sensors, const PortNames& actuators) const {
  return csv ? neurula::readRows(*csv, kind.value(), sensors, actuators) : *rows;
}

std::shared_ptr<const SearchedRows> Setup::searchedRows() const {
  if (!task || !task->csv || !data.encoding || !data.listed) return nullptr;
  return std::make_shared<SearchedRows>(SearchedRows{task->csv, data.encoding, data.listed});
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
  result.isForSearch |= changes.isForSearch;
  if ((changes.task && task) || changes.episodes)
    std::tie(result.episodes, result.episodesOrigin) = std::tie(changes.episodes, changes.episodesOrigin);
  const bool keepsData = changes.task && changes.task->isData && task && task->isData;
  result.data = (changes.task && task && !keepsData ? DataOptions() : optionsToKeep(*this, changes))
                    .overriddenBy(changes.data);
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
