#include "runtime/tasks/schedule.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "compiler/ir/operand.hpp"
#include "support/random.hpp"

namespace neurula {

std::string toCsv(const Rows& rows, bool withSteps) {
  std::string csv;
  std::vector<std::string> cells;
  const auto endLine = [&] {
    csv += fmt::format("{}\n", fmt::join(cells, ","));
    cells.clear();
  };
  if (withSteps) cells.emplace_back("steps");
  for (uint32_t i = 0; i < rows.sensors; ++i) cells.push_back(spell(ir::Operand(ir::Kind::SensorType, i)));
  for (uint32_t i = 0; i < rows.actuators; ++i)
    cells.push_back(spell(ir::Operand(ir::Kind::ActuatorType, i)));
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

TruthTable::TruthTable(Rows rows, TableTiming timing)
    : rows_(std::move(rows)),
      timing_(timing),
      shown_(std::max<size_t>(1, (timing.minRows + rows_.size() - 1) / rows_.size()) * rows_.size()),
      silence_(rows_.sensors) {}

void TruthTable::present(Agent& agent, uint64_t seed) const {
  std::vector<uint32_t> order(shown_);
  for (size_t i = 0; i < shown_; ++i) order[i] = i % rows_.size();
  Random(seed, Random::Purpose::Task).shuffle(order);

  if (!agent.hold({silence_}, timing_.warmup)) return;
  for (const uint32_t row : order) {
    if (!agent.hold({rows_.inputs(row)}, timing_.hold - timing_.scored)) return;
    if (!agent.hold({rows_.inputs(row), rows_.expected(row), row}, timing_.scored)) return;
  }
}

std::string TruthTable::toToml() const {
  return fmt::format("warmup = {}\nhold = {}\nscored = {}\nmin_rows = {}\ntable = '''\n{}'''\n",
                     timing_.warmup, timing_.hold, timing_.scored, timing_.minRows, toCsv(rows_, false));
}

}  // namespace neurula
