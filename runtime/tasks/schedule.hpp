#pragma once

#include <vector>

#include "runtime/tasks/task.hpp"

namespace neurula {

/// Rows of inputs and expected outputs: the body of a schedule or a truth table.
struct Rows {
  uint32_t sensors = 0;
  uint32_t actuators = 0;
  std::vector<uint32_t> steps;  ///< How long each row is held.
  std::vector<float> values;    ///< Each row's inputs and then its expected outputs.
  /// The line of its file on which each row starts, as messages number it. Empty for rows from no file.
  std::vector<uint32_t> lines;

  size_t size() const { return steps.size(); }
  std::span<const float> inputs(size_t row) const {
    return std::span(values).subspan(row * (sensors + actuators), sensors);
  }
  std::span<const float> expected(size_t row) const {
    return std::span(values).subspan(row * (sensors + actuators) + sensors, actuators);
  }
  bool isScored(size_t row) const;
  Stimulus stimulus(size_t row, uint32_t situation) const {
    return isScored(row) ? Stimulus{inputs(row), expected(row), situation} : Stimulus{inputs(row)};
  }
};

std::string toCsv(const Rows& rows, bool withSteps);

/// Holds each row in turn. Each scored row is a situation.
class Schedule final : public OpenLoopTask {
 public:
  explicit Schedule(Rows rows);

  uint32_t sensors() const override { return rows_.sensors; }
  uint32_t actuators() const override { return rows_.actuators; }
  uint64_t length() const override { return length_; }
  uint32_t situations() const override { return situations_; }
  const Rows* rows() const override { return &rows_; }
  bool dependsOnSeed() const override { return false; }
  void present(Agent& agent, uint64_t seed) const override;
  std::string toToml() const override;

 private:
  Rows rows_;
  uint64_t length_ = 0;
  uint32_t situations_ = 0;
};

/// How a truth table becomes a schedule.
struct TableTiming {
  uint32_t warmup = 60;  ///< Unscored steps with all inputs 0.
  uint32_t hold = 8;     ///< Steps for each row,
  uint32_t scored = 3;   ///< of which these last are scored.
  uint32_t minRows = 8;  ///< A shorter table is repeated until it has at least this many rows.
};

/// Shows its rows in an order that the life's seed shuffles. Each row is a situation.
class TruthTable final : public OpenLoopTask {
 public:
  TruthTable(Rows rows, TableTiming timing);

  uint32_t sensors() const override { return rows_.sensors; }
  uint32_t actuators() const override { return rows_.actuators; }
  uint64_t length() const override { return timing_.warmup + uint64_t{timing_.hold} * shown_; }
  uint32_t situations() const override { return rows_.size(); }
  const Rows* rows() const override { return &rows_; }
  void present(Agent& agent, uint64_t seed) const override;
  std::string toToml() const override;

 private:
  Rows rows_;
  TableTiming timing_;
  size_t shown_;
  std::vector<float> silence_;
};

}  // namespace neurula
