#include "toolchain/search/results.hpp"

#include <nlohmann/json.hpp>

#include "runtime/data/data_task.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using Ending = EvolveResult::Ending;

/// A data set is judged on the rows that are held out, or with none on those that validate.
bool beatsConstant(const evolve::Figures& figures, const EvolveResult& result) {
  if (!result.data) return figures.beatsConstant;
  const DataSet& data = *result.data;
  const double score = result.holdout ? result.holdout->score : figures.measures[DataTask::kValidationScore];
  const double ofConstant =
      result.holdout ? result.holdout->ofConstant : data.scoreOfConstant(data.split().validation);
  return score > std::max(ofConstant, 0.0);  // Some constant has an R² of 0.
}

std::string describePredictions(const evolve::Figures& figures, const EvolveResult& result) {
  const bool hasClasses = result.data->encoding().hasClasses();
  const auto spell = [&](double score) {
    return hasClasses ? fmt::format("{:.1f}%", 100 * score) : fmt::format("{:.4f}", score);
  };
  const std::string has = hasClasses ? "has an accuracy of" : "has an R² of";
  const std::string_view verdict =
      beatsConstant(figures, result) ? "" : " It is no better than a constant output.";
  if (const std::optional<HoldoutScore>& holdout = result.holdout)
    return fmt::format("{} {} on {}, where a constant prediction has {}.{}", has, spell(holdout->score),
                       counted(holdout->rows, "held-out row"), spell(holdout->ofConstant), verdict);
  return fmt::format("{} {} on the {} that helped to choose it. No rows were held out.{}", has,
                     spell(figures.measures[DataTask::kValidationScore]),
                     counted(result.data->split().validation.size(), "row"), verdict);
}

std::string describeFigures(const evolve::Figures& figures, const EvolveResult& result) {
  if (result.data && (result.holdout || figures.lives > 0)) return describePredictions(figures, result);
  if (figures.lives == 0) return "has not been tried on fresh seeds.";
  const std::string seeds = counted(figures.lives, "fresh seed");
  if (!result.hasGoal) return fmt::format("has a mean return of {:.6g} on {}.", figures.totalReward, seeds);
  return fmt::format("has fitness {:.4f}{}, and passed on {} of {}.{}", figures.fitness,
                     result.isEpisodic && figures.totalReward != 0
                         ? fmt::format(" and a mean return of {:.6g}", figures.totalReward)
                         : "",
                     figures.passed, seeds,
                     figures.beatsConstant ? "" : " It is no better than a constant output.");
}

}  // namespace

std::string_view verdictOf(const EvolveResult& result) {
  switch (result.ending) {
    case Ending::Solved: return "Solved";
    case Ending::OutOfBudget: return result.hasGoal ? "Not solved" : "Finished";
    case Ending::Stalled: return "Stalled";
    case Ending::Interrupted: break;
  }
  return "Stopped";
}

std::string describeResult(const EvolveResult& result, std::string_view championsName) {
  const std::string ending = fmt::format("{} after {} and {:.2f} s.", verdictOf(result),
                                         counted(result.lives, "life", "lives"), result.seconds);
  if (!result.champion) return ending + " There is no champion yet.";
  return fmt::format("{} {} {}", ending, championsName, describeFigures(result.champion->figures, result));
}

void writeSummary(const Path& path, const EvolveResult& result, const World& world) {
  using Json = nlohmann::ordered_json;
  const evolve::Figures figures = result.champion.value_or(evolve::Champion()).figures;
  const auto measured = [&](const auto value) { return figures.lives > 0 ? Json(value) : Json(); };
  Json summary{{"version", 1},
               {"solved", result.ending == Ending::Solved},
               {"lives", result.lives},
               {"seconds", std::round(result.seconds * 1000) / 1000},
               {"fitness", measured(figures.fitness)},
               {"fresh_seeds", figures.lives},
               {"fresh_seeds_passed", figures.passed},
               {"interrupted", result.ending == Ending::Interrupted},
               {"beats_constant", result.isEpisodic ? Json() : measured(beatsConstant(figures, result))}};
  if (result.isEpisodic) {
    summary["mean_return"] = measured(figures.totalReward);
    summary["episodes"] = result.lives * world.episodesInLife();
  }
  summary["neurons"] = measured(figures.neurons);
  for (size_t index = 0; const std::string_view name : world.measureNames())
    summary[std::string(name)] = measured(figures.measures[index++]);
  if (result.data) {
    const HoldoutScore holdout = result.holdout.value_or(HoldoutScore());
    const auto scored = [&](double value) { return result.holdout ? Json(value) : Json(); };
    summary["holdout_rows"] = result.data->split().holdout.size();
    summary[fmt::format("holdout_{}", result.data->scoreName())] = scored(holdout.score);
    summary[fmt::format("constant_{}", result.data->scoreName())] = scored(holdout.ofConstant);
  }
  writeFile(path, summary.dump() + '\n');
}

}  // namespace neurula
