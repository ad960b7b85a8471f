#pragma once

#include "runtime/tasks/schedule.hpp"

namespace neurula {

struct Scorer;

/// Makes each row a trial of the adult. A row is held for some steps, and is scored on the last of them. Each
/// row is a situation.
class DataRows : public OpenLoopTask {
 public:
  DataRows(Rows rows, uint32_t adultAt, uint32_t hold);

  uint32_t adultAt() const { return adultAt_; }
  uint32_t hold() const { return hold_; }

  uint32_t sensors() const final { return rows_.sensors; }
  uint32_t actuators() const final { return rows_.actuators; }
  uint64_t length() const final { return adultAt_ + uint64_t{hold_} * rows_.size(); }
  uint32_t situations() const final { return rows_.size(); }
  uint64_t trials() const final { return rows_.size(); }
  const Rows* rows() const final { return &rows_; }
  bool dependsOnSeed() const final { return false; }
  void present(Agent& agent, uint64_t seed) const final;
  uint64_t runInLanes(const LaneTrials& trials) const final;
  std::string toToml() const override;

 protected:
  /// What is expected of an actuator, by row.
  const float* expectedOf(uint32_t actuator) const { return column(rows_.sensors + actuator); }

 private:
  const float* column(size_t index) const { return &columns_[index * rows_.size()]; }
  /// Scores `count` rows from `first` on, with the same bits as `Scorer::score` gives one by one. `outputs`
  /// has an array for each actuator. Every output must have a target.
  void scoreTogether(size_t first, uint32_t count, std::span<const float* const> outputs,
                     Scorer& scorer) const;
  void scoreInTurn(size_t first, uint32_t count, std::span<const float* const> outputs, Scorer& scorer) const;

  Rows rows_;
  uint32_t adultAt_, hold_;
  /// The rows' values by sensor or actuator and then by row, as lanes take them.
  std::vector<float> columns_;
  bool scoresEveryOutput_ = true;
};

}  // namespace neurula
