// What the runs in an experiment's folder have come to.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "evolve/checkpoint.hpp"
#include "evolve/stored_settings.hpp"
#include "toolchain/experiment/manifest.hpp"
#include "toolchain/search/yardstick.hpp"

namespace neurula {

class DataSet;

struct RunRecord {
  enum class Ending : uint8_t { Unfinished, Solved, OutOfBudget, Stalled };

  uint64_t seed = 0;
  Ending ending = Ending::Unfinished;
  uint64_t lives = 0;
  uint64_t maxLives = 0;
  /// The champion's, as `Experiment::figureName` says. Nothing where it has not been measured.
  std::optional<double> figure;
  /// The champion's figures in `summary.json`, by name and in order, with an empty text for null.
  std::vector<std::pair<std::string, std::string>> summary;
  std::vector<evolve::RoundStatistics> rounds;
};

struct Experiment {
  Path folder;
  evolve::StoredSettings settings;  ///< The first run's.
  bool hasGoal = false;
  /// Whether runs are judged by how soon they are solved. Otherwise they are judged by their final figures.
  bool isRace = false;
  Yardstick yardstick;
  std::string figureName;  ///< "held-out accuracy" or the like for a data set, and else the yardstick's unit.
  bool lowerFigureIsBetter = false;
  std::shared_ptr<const DataSet> data;  ///< Null unless the task is a data set. All the runs have its split.
  std::vector<RunRecord> runs;

  /// Reads the runs' stores, and changes nothing. Throws `Error`.
  static Experiment read(const ExperimentManifest& manifest);

  size_t count(RunRecord::Ending ending) const;
  /// `runs.csv`, with a row for each run.
  std::string runsTable() const;
  /// `curves.csv`, with a row for each round of each run.
  std::string curvesTable() const;
};

}  // namespace neurula
