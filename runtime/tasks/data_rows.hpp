#pragma once

#include "runtime/tasks/schedule.hpp"

namespace neurula {

/// Makes each row a trial of the adult. A row is held for some steps, and is scored on the last of them. Each
/// row is a situation.
class DataRows final : public OpenLoopTask {
 public:
  DataRows(Rows rows, uint32_t adultAt, uint32_t hold);

  uint32_t sensors() const override { return rows_.sensors; }
  uint32_t actuators() const override { return rows_.actuators; }
  uint64_t length() const override { return adultAt_ + uint64_t{hold_} * rows_.size(); }
  uint32_t situations() const override { return rows_.size(); }
  uint64_t trials() const override { return rows_.size(); }
  const Rows* rows() const override { return &rows_; }
  bool dependsOnSeed() const override { return false; }
  void present(Agent& agent, uint64_t seed) const override;
  uint64_t runInLanes(const LaneTrials& trials) const override;
  std::string toToml() const override;

 private:
  Rows rows_;
  uint32_t adultAt_, hold_;
  std::vector<float> inputsBySensor_;  ///< And then by row, as the lanes take them.
};

}  // namespace neurula
