#include "runtime/tasks/data_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "runtime/adult/adult_lanes.hpp"
#include "runtime/adult/unroll.hpp"
#include "runtime/tasks/lane_trials.hpp"
#include "support/assert.hpp"

namespace neurula {
namespace {

constexpr uint32_t kMostRowsTogether = 256;

/// What `ErrorTotals::record` does for each of some rows in turn. Its sums must keep their order, so this
/// keeps them in registers and has no branch that depends on the data.
void recordRowErrors(const Rows& rows, size_t first, uint32_t count, std::span<const float* const> outputs,
                     CaseErrors& errors) {
  ErrorTotals& totals = errors.totals;
  for (size_t actuator = 0; actuator < outputs.size() && !totals.outputVaried; ++actuator) {
    if (!totals.started) errors.firstOutputs[actuator] = outputs[actuator][0];
    totals.outputVaried =
        std::ranges::count(std::span(outputs[actuator], count), errors.firstOutputs[actuator]) != count;
  }
  totals.started = true;

  auto [low, high] = totals.byExpectation;
  const std::span cases(errors.cases);
  size_t number = first * outputs.size() % cases.size();
  for (uint32_t lane = 0; lane < count; ++lane) {
    const float* expected = rows.expected(first + lane).data();
    for (size_t actuator = 0; actuator < outputs.size(); ++actuator) {
      const float error = std::fabs(outputs[actuator][lane] - expected[actuator]);
      cases[number].add(error);
      number = number + 1 == cases.size() ? 0 : number + 1;
      const uint32_t isLow = expected[actuator] < 0.5F ? 1 : 0;
      const auto ifLow = std::bit_cast<float>(std::bit_cast<uint32_t>(error) & -isLow);
      const float ifHigh = error - ifLow;
      low = {low.sum + ifLow, low.sumOfSquares + ifLow * ifLow, low.count + isLow};
      high = {high.sum + ifHigh, high.sumOfSquares + ifHigh * ifHigh, high.count + 1 - isLow};
    }
  }
  totals.byExpectation = {low, high};
}

/// For one sensor's inputs in the rows from `first` on.
void addNoise(const SensorNoise& noise, uint32_t sensor, size_t first, std::span<float> inputs) {
  for (size_t lane = 0; lane < inputs.size(); ++lane)
    inputs[lane] = noise.added(inputs[lane], sensor, {.trial = first + lane + 1});
}

}  // namespace

DataRows::DataRows(Rows rows, uint32_t adultAt, uint32_t hold)
    : rows_(std::move(rows)), adultAt_(adultAt), hold_(hold), columns_(rows_.values.size()) {
  const size_t width = rows_.sensors + rows_.actuators;
  for (size_t row = 0; row < rows_.size(); ++row) {
    for (size_t index = 0; index < width; ++index) {
      const float value = rows_.values[row * width + index];
      columns_[index * rows_.size() + row] = value + 0.0F;  // -0 becomes 0.
      if (std::isnan(value)) scoresEveryOutput_ = false;
    }
  }
}

void DataRows::present(Agent& agent, uint64_t /*seed*/) const {
  if (!agent.hold({std::vector<float>(rows_.sensors)}, adultAt_)) return;
  for (uint32_t row = 0; row < rows_.size() && agent.startTrial(); ++row)
    if (agent.hold({rows_.inputs(row)}, hold_ - 1)) agent.hold(rows_.stimulus(row, row), 1);
}

uint64_t DataRows::runInLanes(const LaneTrials& trials) const {
  const std::optional<adult::Circuit> unrolled =
      trials.circuit.hasMemory() ? unroll(trials.circuit, hold_, trials.backend.medium.threshold())
                                 : std::nullopt;
  const adult::Circuit& circuit = unrolled ? *unrolled : trials.circuit;
  const adult::CircuitKernel kernel(circuit, trials.backend);
  adult::AdultLanes lanes(kernel);
  std::vector<const float*> outputs;
  for (uint32_t actuator = 0; actuator < rows_.actuators; ++actuator)
    outputs.push_back(lanes.output(actuator));
  const uint32_t width = std::min(lanes.lanes(), kMostRowsTogether);
  for (size_t first = 0; first < rows_.size(); first += width) {
    const auto count = static_cast<uint32_t>(std::min<size_t>(width, rows_.size() - first));
    lanes.setMemory(kernel.initialMemory);
    for (uint32_t sensor = 0; sensor < rows_.sensors; ++sensor) {
      if (circuit.inputs[sensor].isConstant()) continue;
      std::copy_n(column(sensor) + first, count, lanes.input(sensor));
      if (trials.noise.isOn()) addNoise(trials.noise, sensor, first, {lanes.input(sensor), count});
    }
    for (uint32_t steps = circuit.hasMemory() ? hold_ : 1; steps > 0 && !trials.mustStop(); --steps)
      lanes.step(count);
    if (scoresEveryOutput_ && !outputs.empty()) {
      scoreTogether(first, count, outputs, trials.scorer);
    } else {
      scoreInTurn(first, count, outputs, trials.scorer);
    }
  }
  return uint64_t{hold_} * rows_.size();
}

void DataRows::scoreInTurn(size_t first, uint32_t count, std::span<const float* const> outputs,
                           Scorer& scorer) const {
  std::vector<float> ofRow(outputs.size());
  for (uint32_t lane = 0; lane < count; ++lane) {
    for (size_t actuator = 0; actuator < outputs.size(); ++actuator)
      ofRow[actuator] = outputs[actuator][lane];
    const auto row = static_cast<uint32_t>(first + lane);
    scorer.score({rows_.inputs(row), rows_.expected(row), row}, ofRow);
  }
}

// The inner loops run along the rows, so that the compiler makes them loops over vectors.
void DataRows::scoreTogether(size_t first, uint32_t count, std::span<const float* const> outputs,
                             Scorer& scorer) const {
  NEURULA_ASSERT(count <= kMostRowsTogether);
  std::array<float, kMostRowsTogether> totals{};
  int32_t worstBits = 0;  // Floats that are not negative have the order of their bits.
  uint32_t misses = 0;
  for (uint32_t actuator = 0; actuator < outputs.size(); ++actuator) {
    const float* output = outputs[actuator];
    const float* expected = expectedOf(actuator) + first;
    const float tolerance = scorer.tolerances[actuator];
    for (uint32_t lane = 0; lane < count; ++lane) {
      const float error = std::fabs(output[lane] - expected[lane]);
      totals[lane] += error;
      worstBits = std::max(worstBits, std::bit_cast<int32_t>(error));
      misses += error < tolerance ? 0 : 1;
    }
    if (scorer.record != nullptr) std::copy_n(output, count, scorer.record->of(actuator) + first);
  }
  for (uint32_t lane = 0; lane < count; ++lane)
    totals[lane] = 1 - totals[lane] / static_cast<float>(rows_.actuators);

  Tally tally = scorer.tally;
  for (uint32_t lane = 0; lane < count; ++lane) tally.totalReward += totals[lane];
  tally.scoredSteps += count;
  tally.worstError = std::max(tally.worstError, std::bit_cast<float>(worstBits));
  tally.lastReward = totals[count - 1];
  tally.misses += misses;
  scorer.tally = tally;
  if (scorer.errors != nullptr) recordRowErrors(rows_, first, count, outputs, *scorer.errors);
}

std::string DataRows::toToml() const {
  return fmt::format("hold = {}\ndata = '''\n{}'''\n", hold_, toCsv(rows_, false));
}

}  // namespace neurula
