#pragma once

#include "runtime/lattice/tissue.hpp"
#include "runtime/world/phases.hpp"
#include "runtime/world/schedule_file.hpp"
#include "support/files.hpp"

namespace neurula {

/// Everything that a life depends on, besides its genome and seed.
struct World {
  Tissue tissue;
  std::vector<std::string> sensorNames;
  std::vector<std::string> actuatorNames;
  std::shared_ptr<const Task> task;  ///< With none, all inputs are 0.
  Path taskFile;                     ///< Where the task was read from, if anywhere.
  uint64_t steps = 0;

  bool outlastsTask() const { return !task || steps > task->length(); }
  /// Whether nothing cuts the task short or draws it out.
  bool hasOwnLength() const;
  /// None unless the task is made of phases.
  std::span<const PhasedTask::Span> phases() const;
  /// The type of the sensor or actuator of one of these kinds that has the name, in any letter case. Throws
  /// `Error` at `origin` where there is none.
  ir::Operand port(std::string_view name, ir::KindSet kinds, const Origin& origin) const;
  /// A sensor's or actuator's own name, and any other substrate's spelling.
  std::string nameOf(ir::Operand substrate) const;
};

/// Where a task comes from.
struct TaskSource {
  std::optional<RowsKind> kind;  ///< Nothing for a built-in task, or one of phases.
  SourcePtr csv;
  std::string name;
  Origin origin;
  std::vector<Phase> phases;
  std::shared_ptr<const Rows> rows;  ///< In place of `csv`. Its levels are in [0, 1], or `kUnscored`.
  /// A program's own task. No file can hold it, so its `toToml` gives a comment that tells it from others.
  std::shared_ptr<const Task> custom;

  /// For a source that has a `kind`. Throws `Error` for bad CSV.
  Rows readRows(const PortNames& sensors, const PortNames& actuators) const;
  /// Whether it decides how many sensors and actuators there are.
  bool hasOwnPorts() const { return phases.empty(); }
  static TaskSource fromFile(RowsKind kind, const Path& path) {
    return {kind, readSource(path, kScheduleLimitInMiB)};
  }
};

/// What an `[embryo]` table says, apart from its settings.
struct EmbryoArrays {
  std::optional<Size> inputs;
  std::optional<std::vector<Size>> outputs;
  Origin origin;
};

/// What a world file, one of its scenarios or the command line says of a world. Any part may be left unsaid.
struct Setup {
  std::optional<Size> size;
  Origin sizeOrigin;
  PortNames sensors;
  PortNames actuators;
  std::vector<Assignment> settings;
  std::optional<TaskSource> task;
  std::optional<TableTiming> timing;
  std::optional<uint64_t> steps;
  std::optional<std::vector<Injury>> injuries;
  std::optional<EmbryoArrays> embryo;

  /// This setup, but for what `changes` says. A new task brings its own length, and new injuries replace the
  /// old.
  Setup overriddenBy(const Setup& changes) const;
};

/// `spt0`, `spt1`, ...
std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count);

/// Fills in what is unsaid: sensors and actuators from the task, or else from those that a genome has
/// `named`. Throws `Error` where the parts do not fit together.
World resolve(const Setup& setup, ir::Periphery named);

/// A world file that gives this world, and needs no other file.
std::string toToml(const World& world);
std::string toToml(std::span<const Injury> injuries);

}  // namespace neurula
