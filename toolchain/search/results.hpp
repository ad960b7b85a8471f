// How a search ended: in words, and as `summary.json`.
#pragma once

#include "evolve/champion.hpp"
#include "support/files.hpp"
#include "toolchain/measure/predict.hpp"

namespace neurula {

struct EvolveResult {
  enum class Ending : uint8_t { Solved, OutOfBudget, Stalled, Interrupted };

  Ending ending = Ending::Interrupted;
  /// False for a task that nothing solves, where any ending but an interruption is a success.
  bool hasGoal = true;
  bool hasExpectations = false;  ///< Whether the goal is the world's expectations.
  bool isEpisodic = false;
  std::optional<evolve::Champion> champion;  ///< Nothing where no genome has finished a life.
  std::string genome;                        ///< The champion's text,
  Path genomeFile;                           ///< and where that is.
  uint64_t lives = 0;
  double seconds = 0;
  uint64_t livesBefore = 0;  ///< Those that a resumed run had lived already.
  std::optional<AcceleratorUse> acceleratorUse;
  std::shared_ptr<const DataSet> data;  ///< Null unless the task is a data set.
  std::optional<HoldoutScore> holdout;  ///< The champion's, where rows are held out.

  bool isSuccess() const { return ending == Ending::Solved || (!hasGoal && ending != Ending::Interrupted); }
};

/// "Solved", "Not solved" or the like, with which `describeResult` starts.
std::string_view verdictOf(const EvolveResult& result);

/// "Solved after 351 lives and 0.01 s. NAME has fitness 1.0000, and passed on 100 of 100 fresh seeds."
std::string describeResult(const EvolveResult& result, std::string_view championsName);

void writeSummary(const Path& path, const EvolveResult& result, const World& world);

}  // namespace neurula
