#include "runtime/world/phases.hpp"

#include <cmath>
#include <set>

#include "runtime/random.hpp"
#include "runtime/world/world.hpp"
#include "support/text.hpp"

namespace neurula {

void includePorts(std::span<const Phase> phases, ir::Periphery& periphery) {
  for (const Phase& phase : phases)
    for (const Phase::Row& row : phase.trials | std::views::join)
      for (const Phase::Level& level : row.levels)
        if (const auto name = ir::parseSubstrate(level.port); name && !name->overLimit)
          periphery.include(name->substrate);
}

PhasedTask::PhasedTask(std::span<const Phase> phases, const World& world)
    : rows_{world.tissue.sensors, world.tissue.actuators} {
  std::set<std::string_view> names;
  for (const Phase& phase : phases) {
    if (!phase.name.empty() && !names.insert(phase.name).second)
      throw phase.origin.error(fmt::format("there is already a phase {}", quote(phase.name)));
    Span& span = spans_.emplace_back(Span{phase.name, length_, 0, phase.repeats});
    Part& part = parts_.emplace_back(Part{{}, phase.isShuffled});
    for (const std::vector<Phase::Row>& trial : phase.trials) {
      part.trials.emplace_back(rows_.size(), rows_.size() + trial.size());
      for (const Phase::Row& row : trial) {
        addRow(row, world);
        span.stepsInRepeat += row.steps;
      }
    }
    if (span.stepsInRepeat > (kMaxSteps - length_) / span.repeats)
      throw phase.origin.error(fmt::format("this phase passes the limit of {}", counted(kMaxSteps, "step")));
    length_ += span.stepsInRepeat * span.repeats;
  }
}

void PhasedTask::addRow(const Phase::Row& row, const World& world) {
  const size_t start = rows_.values.size();
  rows_.steps.push_back(row.steps);
  rows_.values.resize(start + rows_.sensors, 0);
  rows_.values.resize(start + rows_.sensors + rows_.actuators, kUnscored);
  std::set<ir::Operand> given;
  for (const auto& [name, value, origin] : row.levels) {
    const ir::Operand port = world.port(name, {ir::Kind::SensorType, ir::Kind::ActuatorType}, origin);
    if (!given.insert(port).second) throw origin.error(fmt::format("this row has {} twice", quote(name)));
    rows_.values[start + (port.is(ir::Kind::ActuatorType) ? rows_.sensors : 0) + port.index()] = value;
  }
  situations_.push_back(situationCount_);
  situationCount_ += rows_.isScored(rows_.size() - 1) ? 1 : 0;
}

void PhasedTask::present(Subject& subject, uint64_t seed) const {
  Random random(seed, Random::Purpose::Task);
  for (size_t phase = 0; phase < parts_.size(); ++phase) {
    auto [trials, isShuffled] = parts_[phase];
    for (uint32_t repeat = 0; repeat < spans_[phase].repeats; ++repeat) {
      if (isShuffled) random.shuffle(trials);
      for (const auto& [first, end] : trials)
        for (uint32_t row = first; row < end; ++row)
          if (!subject.hold(rows_.stimulus(row, situations_[row]), rows_.steps[row])) return;
    }
  }
}

std::string PhasedTask::rowToToml(uint32_t row) const {
  std::string toml = fmt::format("{{ steps = {}", rows_.steps[row]);
  for (uint32_t index = 0; index < rows_.sensors; ++index)
    if (const float input = rows_.inputs(row)[index]; input != 0)
      toml += fmt::format(", {} = {}", spell(ir::Operand(ir::Kind::SensorType, index)), input);
  for (uint32_t index = 0; index < rows_.actuators; ++index)
    if (const float expected = rows_.expected(row)[index]; !std::isnan(expected))
      toml += fmt::format(", {} = {}", spell(ir::Operand(ir::Kind::ActuatorType, index)), expected);
  return toml + " }";
}

std::string PhasedTask::toToml() const {
  std::string toml;
  for (size_t phase = 0; phase < parts_.size(); ++phase) {
    toml += "\n[[task.phase]]\n";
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
