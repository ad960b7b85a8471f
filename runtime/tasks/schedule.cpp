#include "runtime/tasks/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "compiler/ir/operand.hpp"
#include "runtime/tasks/ports.hpp"

namespace neurula {

std::string toCsv(const Rows& rows, bool withSteps) {
  std::string csv;
  std::vector<std::string> cells;
  const auto endLine = [&] {
    csv += fmt::format("{}\n", fmt::join(cells, ","));
    cells.clear();
  };
  if (withSteps) cells.emplace_back("steps");
  std::ranges::move(defaultCellNames(ir::Kind::SensorType, rows.sensors, rows.segmentation),
                    std::back_inserter(cells));
  std::ranges::move(defaultCellNames(ir::Kind::ActuatorType, rows.actuators, rows.segmentation),
                    std::back_inserter(cells));
  endLine();
  for (size_t row = 0; row < rows.size(); ++row) {
    if (withSteps) cells.push_back(fmt::to_string(rows.steps[row]));
    for (const auto values : {rows.inputs(row), rows.expected(row)})
      for (const float value : values) cells.push_back(std::isnan(value) ? "" : fmt::to_string(value));
    endLine();
  }
  return csv;
}

bool Rows::isScored(size_t row) const {
  return std::ranges::any_of(expected(row), [](float value) { return !std::isnan(value); });
}

Schedule::Schedule(Rows rows) : rows_(std::move(rows)) {
  for (size_t row = 0; row < rows_.size(); ++row) {
    length_ += rows_.steps[row];
    situations_ += rows_.isScored(row) ? 1 : 0;
  }
}

void Schedule::present(Agent& agent, uint64_t /*seed*/) const {
  uint32_t situation = 0;
  for (size_t row = 0; row < rows_.size(); ++row) {
    const Stimulus stimulus = rows_.stimulus(row, situation);
    situation += stimulus.expected.empty() ? 0 : 1;
    if (!agent.hold(stimulus, rows_.steps[row])) return;
  }
}

std::string Schedule::toToml() const { return fmt::format("schedule = '''\n{}'''\n", toCsv(rows_, true)); }

TableTiming TableTiming::forSegments(uint32_t segments, SignalPath path) const {
  TableTiming timing = *this;
  if (segments == 0) return timing;
  if (!hasWarmup) timing.warmup = 30 + 4 * segments;
  if (!hasHold) timing.hold = 5 + (path == SignalPath::AlongTissue ? 5 * segments : 0);
  timing.scored = std::min(hasScored ? scored : 2, timing.hold);
  return timing;
}

std::string TableTiming::givenToToml() const {
  std::string toml;
  if (hasWarmup) toml += fmt::format("warmup = {}\n", warmup);
  if (hasHold) toml += fmt::format("hold = {}\n", hold);
  if (hasScored) toml += fmt::format("scored = {}\n", scored);
  if (minRows != TableTiming().minRows) toml += fmt::format("min_rows = {}\n", minRows);
  if (regrow) toml += fmt::format("regrow = {}\n", *regrow);
  return toml;
}

TableTask::TableTask(size_t rowCount, TableTiming timing)
    : timing_(timing),
      rowCount_(rowCount),
      shown_(std::max<size_t>(1, (timing.minRows + rowCount - 1) / rowCount) * rowCount) {}

void TableTask::show(const Rows& rows, Agent& agent, Random& random) const {
  const std::vector<float> silence(rows.sensors);
  std::vector<uint32_t> order(shown_);
  for (size_t i = 0; i < shown_; ++i) order[i] = i % rowCount_;
  for (uint32_t firstSituation = 0; firstSituation < situations(); firstSituation += rowCount_) {
    random.shuffle(order);
    if (!agent.hold({silence}, firstSituation == 0 ? timing_.warmup : restSteps())) return;
    for (const uint32_t row : order) {
      if (!agent.hold({rows.inputs(row)}, timing_.hold - timing_.scored)) return;
      if (!agent.hold({rows.inputs(row), rows.expected(row), firstSituation + row}, timing_.scored)) return;
    }
  }
}

TruthTable::TruthTable(Rows rows, TableTiming timing)
    : TableTask(rows.size(), timing.forSegments(rows.segmentation.segments)), rows_(std::move(rows)) {}

void TruthTable::present(Agent& agent, uint64_t seed) const {
  Random random(seed, Random::Purpose::Task);
  show(rows_, agent, random);
}

std::string TruthTable::toToml() const {
  const TableTiming& shown = timing();
  return fmt::format("warmup = {}\nhold = {}\nscored = {}\nmin_rows = {}\n{}table = '''\n{}'''\n",
                     shown.warmup, shown.hold, shown.scored, shown.minRows,
                     shown.isShownTwice ? fmt::format("regrow = {}\n", restSteps()) : "",
                     toCsv(rows_, false));
}

}  // namespace neurula
