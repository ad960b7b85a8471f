#include "runtime/tasks/phases.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "support/random.hpp"
#include "support/text.hpp"

namespace neurula {

void includePorts(std::span<const Phase> phases, ir::Periphery& periphery) {
  for (const Phase& phase : phases)
    for (const Phase::Row& row : phase.trials | std::views::join)
      for (const Phase::Level& level : row.levels)
        if (const auto name = ir::parseSubstrate(CellName::parse(level.port).type); name && !name->overLimit)
          periphery.include(name->substrate);
}

PhasedTask::PhasedTask(std::span<const Phase> phases, const Ports& ports, Segmentation segmentation)
    : rows_{.sensors = static_cast<uint32_t>(ports.sensorNames.size()),
            .actuators = static_cast<uint32_t>(ports.actuatorNames.size()),
            .segmentation = segmentation} {
  for (const Phase& phase : phases) {
    if (!phase.name.empty() && !spanByName_.emplace(phase.name, spans_.size()).second)
      throw phase.origin.error(fmt::format("there is already a phase {}", quote(phase.name)));
    Span& span = spans_.emplace_back(Span{phase.name, length_, 0, phase.repeats});
    Part& part = parts_.emplace_back(Part{{}, phase.isShuffled});
    for (const std::vector<Phase::Row>& trial : phase.trials) {
      const size_t firstRow = rows_.size();
      for (const Phase::Row& row : trial) {
        const uint32_t scored = std::min(row.steps, phase.scoredSteps.value_or(row.steps));
        if (scored < row.steps) addRow(row, row.steps - scored, false, ports);
        addRow(row, scored, true, ports);
        span.stepsInRepeat += row.steps;
      }
      part.trials.emplace_back(firstRow, rows_.size());
    }
    if (span.stepsInRepeat > (kMaxSteps - length_) / span.repeats)
      throw phase.origin.error(fmt::format("this phase passes the limit of {}", counted(kMaxSteps, "step")));
    length_ += span.stepsInRepeat * span.repeats;
  }
}

const PhasedTask::Span* PhasedTask::find(const std::string& name) const {
  const auto found = spanByName_.find(name);
  return found == spanByName_.end() ? nullptr : &spans_[found->second];
}

void PhasedTask::addRow(const Phase::Row& row, uint32_t steps, bool isScored, const Ports& ports) {
  const size_t start = rows_.values.size();
  rows_.steps.push_back(steps);
  rows_.values.resize(start + rows_.sensors, 0);
  rows_.values.resize(start + rows_.sensors + rows_.actuators, kUnscored);
  std::set<ir::Operand> given;
  for (const auto& [name, value, origin] : row.levels) {
    const ir::Operand port = ports.port(name, {ir::Kind::SensorType, ir::Kind::ActuatorType}, origin);
    if (!given.insert(port).second) throw origin.error(fmt::format("this row has {} twice", quote(name)));
    if (port.is(ir::Kind::SensorType)) rows_.values[start + port.index()] = value;
    if (port.is(ir::Kind::ActuatorType) && isScored)
      rows_.values[start + rows_.sensors + port.index()] = value;
  }
  situations_.push_back(situationCount_);
  situationCount_ += rows_.isScored(rows_.size() - 1) ? 1 : 0;
}

void PhasedTask::present(Agent& agent, uint64_t seed) const {
  Random random(seed, Random::Purpose::Task);
  for (size_t phase = 0; phase < parts_.size(); ++phase) {
    auto [trials, isShuffled] = parts_[phase];
    for (uint32_t repeat = 0; repeat < spans_[phase].repeats; ++repeat) {
      if (isShuffled) random.shuffle(trials);
      for (const auto& [first, end] : trials)
        for (uint32_t row = first; row < end; ++row)
          if (!agent.hold(rows_.stimulus(row, situations_[row]), rows_.steps[row])) return;
    }
  }
}

std::string PhasedTask::rowToToml(uint32_t row) const {
  const auto keyOf = [&](ir::Kind kind, uint32_t cell) {
    const uint32_t length = rows_.segmentation.cellsInType(kind);
    const std::string type = spell(ir::Operand(kind, cell / length));
    return rows_.segmentation.hasArrays(kind) ? fmt::format("\"{}[{}]\"", type, cell % length) : type;
  };
  std::string toml = fmt::format("{{ steps = {}", rows_.steps[row]);
  for (uint32_t index = 0; index < rows_.sensors; ++index)
    if (const float input = rows_.inputs(row)[index]; input != 0)
      toml += fmt::format(", {} = {}", keyOf(ir::Kind::SensorType, index), input);
  for (uint32_t index = 0; index < rows_.actuators; ++index)
    if (const float expected = rows_.expected(row)[index]; !std::isnan(expected))
      toml += fmt::format(", {} = {}", keyOf(ir::Kind::ActuatorType, index), expected);
  return toml + " }";
}

std::string PhasedTask::toToml(std::string_view parent) const {
  std::string toml;
  for (size_t phase = 0; phase < parts_.size(); ++phase) {
    toml += fmt::format("\n[[{}task.phase]]\n", parent);
    if (!spans_[phase].name.empty()) toml += fmt::format("name = \"{}\"\n", spans_[phase].name);
    toml +=
        fmt::format("repeat = {}\nshuffle = {}\nrows = [\n", spans_[phase].repeats, parts_[phase].isShuffled);
    for (const auto& [first, end] : parts_[phase].trials) {
      std::vector<std::string> rows;
      for (uint32_t row = first; row < end; ++row) rows.push_back(rowToToml(row));
      toml += fmt::format("  [{}],\n", fmt::join(rows, ", "));
    }
    toml += "]\n";
  }
  return toml;
}

}  // namespace neurula
