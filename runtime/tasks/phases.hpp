#pragma once

#include <map>

#include "compiler/ir/genome.hpp"
#include "runtime/tasks/ports.hpp"
#include "runtime/tasks/schedule.hpp"
#include "support/error.hpp"

namespace neurula {

/// A part of a life, as a world file gives it.
struct Phase {
  struct Level {
    std::string port;
    float value;
    Origin origin;
  };

  /// A sensor that it does not name reads 0, and an actuator is not scored.
  struct Row {
    uint32_t steps = 1;
    std::vector<Level> levels;
  };

  std::string name;
  std::vector<std::vector<Row>> trials;  ///< Shuffling keeps the rows of one together.
  uint32_t repeats = 1;
  bool isShuffled = false;
  /// Only so many of the last steps of each row are scored, which gives a signal time to arrive.
  std::optional<uint32_t> scoredSteps;
  Origin origin;
};

/// Grows a periphery so that it has every `sptN` and `aptN` that the phases name.
void includePorts(std::span<const Phase> phases, ir::Periphery& periphery);

/// Goes through its phases in turn. Each scored row is a situation.
class PhasedTask final : public OpenLoopTask {
 public:
  /// When a phase happens, which no seed changes.
  struct Span {
    std::string name;
    uint64_t firstStep = 0;
    uint64_t stepsInRepeat = 0;
    uint32_t repeats = 1;
  };

  /// Throws `Error` for a name that `ports` lack, or a life past the limit.
  PhasedTask(std::span<const Phase> phases, const Ports& ports, Segmentation segmentation);

  uint32_t sensors() const override { return rows_.sensors; }
  uint32_t actuators() const override { return rows_.actuators; }
  uint64_t length() const override { return length_; }
  uint32_t situations() const override { return situationCount_; }
  const Rows* rows() const override { return &rows_; }
  bool dependsOnSeed() const override { return std::ranges::any_of(parts_, &Part::isShuffled); }
  void present(Agent& agent, uint64_t seed) const override;
  std::string toToml() const override { return toToml(""); }
  /// With `parent` before the name of each table, as `World::toToml` has it.
  std::string toToml(std::string_view parent) const;

  std::span<const Span> spans() const { return spans_; }
  /// Null where no phase has the name.
  const Span* find(const std::string& name) const;

 private:
  struct Part {
    std::vector<std::pair<uint32_t, uint32_t>> trials;  ///< Each one's first row, and the row after its last.
    bool isShuffled;
  };

  void addRow(const Phase::Row& row, uint32_t steps, bool isScored, const Ports& ports);
  std::string rowToToml(uint32_t row) const;

  Rows rows_;
  std::vector<uint32_t> situations_;  ///< By row.
  std::vector<Part> parts_;
  std::vector<Span> spans_;
  std::map<std::string, size_t> spanByName_;
  uint32_t situationCount_ = 0;
  uint64_t length_ = 0;
};

}  // namespace neurula
