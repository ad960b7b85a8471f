#pragma once

#include "runtime/data/data_options.hpp"
#include "runtime/scoring/expectation.hpp"
#include "runtime/tables/rows_reader.hpp"
#include "runtime/tasks/array_tasks.hpp"
#include "runtime/tasks/phases.hpp"
#include "runtime/tissue/tissue.hpp"
#include "support/files.hpp"

namespace neurula {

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
  bool isData = false;  ///< Whether each row of its table is a trial.
  /// What else tells it from others, which a resumed search must be given again.
  std::string customArguments;
  std::shared_ptr<const DataTable> table;  ///< For data, in place of `csv`.
  std::shared_ptr<const Task> pattern;
  /// In place of `rows`: it gives the table for any number of segments.
  std::shared_ptr<const ArrayFunction> function;

  /// For a source that has a `kind`. Throws `Error` for bad CSV.
  Rows readRows(const PortNames& sensors, const PortNames& actuators) const;
  /// Whether it decides how many sensors and actuators there are.
  bool hasOwnPorts() const { return phases.empty(); }
  static TaskSource fromFile(RowsKind kind, const Path& path) {
    return {kind, readSource(path, kScheduleLimitInMiB)};
  }
  static TaskSource ofData(SourcePtr csv) {
    return {.kind = RowsKind::TruthTable, .csv = std::move(csv), .isData = true};
  }
  static TaskSource ofData(std::shared_ptr<const DataTable> table) {
    return {.kind = RowsKind::TruthTable, .isData = true, .table = std::move(table)};
  }
};

/// What a world file, one of its scenarios or the command line says of a world. Any part may be left unsaid.
/// A model resolves it to a `World`.
struct Setup {
  std::optional<Size> size;
  Origin sizeOrigin;
  PortNames sensors;
  PortNames actuators;
  std::optional<uint32_t> adultAt;
  std::optional<Layout> layout;
  std::optional<uint32_t> segments;
  std::optional<bool> hasLoneActuator;
  std::vector<Assignment> settings;  ///< A later one overrides an earlier one of the same name.
  std::optional<TaskSource> task;
  DataOptions data;
  std::optional<TableTiming> timing;
  std::optional<uint64_t> steps;
  std::optional<uint64_t> episodes;
  Origin episodesOrigin;
  std::optional<float> tolerance;
  std::optional<double> goal;
  std::optional<float> noise;
  /// Whether this world is for a search, so that a task takes the form that suits one.
  bool isForSearch = false;
  std::optional<std::vector<Injury>> injuries;
  /// The name of the model's own table that it has, if any, and where that stands.
  std::string modelTable;
  Origin modelTableOrigin;
  /// Null where there are none.
  std::shared_ptr<const std::vector<Expectation>> expectations;

  /// Null unless this is a data set as a search writes it, with its encoding and its split.
  std::shared_ptr<const SearchedRows> searchedRows() const;
  /// This setup, but for what `changes` says. New injuries replace the old. A new task brings its own length,
  /// tolerance and goal, and the expectations of the old task or length no longer apply. New data in place
  /// of old keep the goal, and the way in which the old were used. Where rows are split again, those that a
  /// search has trained on stay out of the holdout.
  Setup overriddenBy(const Setup& changes) const;
};

}  // namespace neurula
