#pragma once

#include <optional>
#include <vector>

#include "runtime/tasks/task.hpp"
#include "support/random.hpp"

namespace neurula {

/// Rows of inputs and expected outputs: the body of a schedule or a truth table.
struct Rows {
  uint32_t sensors = 0;
  uint32_t actuators = 0;
  std::vector<uint32_t> steps;  ///< How long each row is held.
  std::vector<float> values;    ///< Each row's inputs and then its expected outputs.
  /// The line of its file on which each row starts, as messages number it. Empty for rows from no file.
  std::vector<uint32_t> lines;
  Segmentation segmentation;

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

/// How far a signal must go in a segmented tissue, from an input to an output that depends on it.
enum class SignalPath : uint8_t { WithinSegment, AlongTissue };

/// How a truth table becomes a schedule.
struct TableTiming {
  uint32_t warmup = 60;  ///< Unscored steps with all inputs 0.
  uint32_t hold = 8;     ///< Steps for each row,
  uint32_t scored = 3;   ///< of which these last are scored.
  uint32_t minRows = 8;  ///< A shorter table is repeated until it has at least this many rows.
  /// Whether the table is shown again after a rest, in which an injured organism can grow back.
  bool isShownTwice = false;
  std::optional<uint32_t> regrow;  ///< The steps of that rest. By default they are as many as `warmup`.
  /// Which of the first three a world has given. In a segmented tissue the others follow from its size.
  bool hasWarmup = false, hasHold = false, hasScored = false;

  /// With the defaults for so many segments. For 0 it is unchanged.
  TableTiming forSegments(uint32_t segments, SignalPath path = SignalPath::AlongTissue) const;
  /// The lines of a `[task]` table for what a world has given.
  std::string givenToToml() const;
};

/// Shows rows in an order that the life's seed shuffles. Each row is a situation, and is another when it is
/// shown the second time.
class TableTask : public OpenLoopTask {
 public:
  const TableTiming& timing() const { return timing_; }
  uint64_t stepsInShowing() const { return uint64_t{timing_.hold} * shown_; }
  /// The steps between the two showings, where there are two.
  uint32_t restSteps() const { return timing_.regrow.value_or(timing_.warmup); }

  uint64_t length() const final {
    return timing_.warmup + stepsInShowing() + (timing_.isShownTwice ? restSteps() + stepsInShowing() : 0);
  }
  uint32_t situations() const final { return rowCount_ * (timing_.isShownTwice ? 2 : 1); }

 protected:
  TableTask(size_t rowCount, TableTiming timing);
  /// `rows` must be as many as the constructor was told.
  void show(const Rows& rows, Agent& agent, Random& random) const;

 private:
  TableTiming timing_;
  size_t rowCount_;
  size_t shown_;
};

/// A table whose rows are the same in every life.
class TruthTable final : public TableTask {
 public:
  TruthTable(Rows rows, TableTiming timing);

  uint32_t sensors() const override { return rows_.sensors; }
  uint32_t actuators() const override { return rows_.actuators; }
  const Rows* rows() const override { return &rows_; }
  void present(Agent& agent, uint64_t seed) const override;
  std::string toToml() const override;

 private:
  Rows rows_;
};

}  // namespace neurula
