#include "runtime/tasks/data_rows.hpp"

#include <fmt/format.h>

#include "runtime/adult/adult_lanes.hpp"
#include "runtime/adult/specialise.hpp"
#include "runtime/tasks/lane_trials.hpp"

namespace neurula {

DataRows::DataRows(Rows rows, uint32_t adultAt, uint32_t hold)
    : rows_(std::move(rows)), adultAt_(adultAt), hold_(hold) {
  inputsBySensor_.reserve(rows_.size() * rows_.sensors);
  for (uint32_t sensor = 0; sensor < rows_.sensors; ++sensor)
    for (size_t row = 0; row < rows_.size(); ++row)
      inputsBySensor_.push_back(rows_.inputs(row)[sensor] + 0.0F);  // -0 becomes 0.
}

void DataRows::present(Agent& agent, uint64_t /*seed*/) const {
  if (!agent.hold({std::vector<float>(rows_.sensors)}, adultAt_)) return;
  for (uint32_t row = 0; row < rows_.size() && agent.startTrial(); ++row)
    if (agent.hold({rows_.inputs(row)}, hold_ - 1)) agent.hold(rows_.stimulus(row, row), 1);
}

uint64_t DataRows::runInLanes(const LaneTrials& trials) const {
  const std::optional<adult::Circuit> unrolled =
      unroll(trials.circuit, hold_, trials.backend.medium.threshold());
  const adult::CircuitKernel kernel(unrolled ? *unrolled : trials.circuit, trials.backend);
  adult::AdultLanes lanes(kernel);
  Scorer scorer = trials.scorer;  // A copy can stay in registers.
  std::vector<float> outputs(rows_.actuators);
  for (size_t first = 0; first < rows_.size(); first += lanes.lanes()) {
    const auto count = static_cast<uint32_t>(std::min<size_t>(lanes.lanes(), rows_.size() - first));
    lanes.setMemory(kernel.initialMemory);
    for (uint32_t sensor = 0; sensor < rows_.sensors; ++sensor)
      std::copy_n(&inputsBySensor_[sensor * rows_.size() + first], count, lanes.input(sensor));
    for (uint32_t steps = unrolled ? 1 : hold_; steps > 0 && !trials.mustStop(); --steps) lanes.step(count);
    for (uint32_t lane = 0; lane < count; ++lane) {
      for (size_t actuator = 0; actuator < outputs.size(); ++actuator)
        outputs[actuator] = lanes.output(actuator)[lane];
      const auto row = static_cast<uint32_t>(first + lane);
      scorer.score({rows_.inputs(row), rows_.expected(row), row}, outputs);
    }
  }
  trials.scorer = scorer;
  return uint64_t{hold_} * rows_.size();
}

std::string DataRows::toToml() const {
  return fmt::format("hold = {}\ndata = '''\n{}'''\n", hold_, toCsv(rows_, false));
}

}  // namespace neurula
