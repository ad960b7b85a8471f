#include "toolchain/experiment/comparison.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <vector>

#include "runtime/data/data_set.hpp"
#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/experiment/curves.hpp"
#include "toolchain/experiment/statistics.hpp"

namespace neurula {
namespace {

using TextTable = page::Comparison::Table;

/// The folder as the user gave it, without the slash that a shell's completion adds.
std::string labelOf(const Experiment& experiment) {
  const Path& folder = experiment.folder;
  return printable((folder.has_filename() ? folder : folder.parent_path()).string());
}

std::vector<statistics::Wait> waitsOf(const Experiment& experiment) {
  std::vector<statistics::Wait> waits;
  for (const RunRecord& run : experiment.runs) {
    // An unsolved run leaves a few lives unspent, which it had kept for checking a solution.
    const bool isSolved = run.ending == RunRecord::Ending::Solved;
    waits.push_back({isSolved ? run.lives : run.maxLives, isSolved});
  }
  return waits;
}

/// Empty unless every run has one.
std::vector<double> finalFiguresOf(const Experiment& experiment) {
  std::vector<double> figures;
  for (const RunRecord& run : experiment.runs) {
    if (!run.figure) return {};
    figures.push_back(*run.figure);
  }
  return figures;
}

std::set<uint64_t> budgetsOf(std::span<const Experiment> experiments) {
  std::set<uint64_t> budgets;
  for (const Experiment& experiment : experiments)
    for (const RunRecord& run : experiment.runs) budgets.insert(run.maxLives);
  return budgets;
}

/// Where no run at all is solved, lives tell nothing, and the final figures still may.
bool areRace(std::span<const Experiment> experiments) {
  return std::ranges::all_of(experiments, &Experiment::isRace) &&
         std::ranges::any_of(experiments, [](const Experiment& each) {
           return each.count(RunRecord::Ending::Solved) > 0 || finalFiguresOf(each).empty();
         });
}

class Comparer {
 public:
  explicit Comparer(std::span<const Experiment> experiments)
      : experiments_(experiments),
        first_(experiments.front()),
        haveGoals_(std::ranges::all_of(experiments, &Experiment::hasGoal)),
        isRace_(areRace(experiments)) {
    for (const Experiment& experiment : experiments) requireComparable(experiment);
  }

  page::Comparison compare() const {
    page::Comparison comparison{.unit = first_.yardstick.unit,
                                .lessIsBetter = first_.yardstick.lessIsBetter,
                                .figureName = first_.figureName,
                                .isRace = isRace_,
                                .results = results(),
                                .differences = differences()};
    std::vector<page::Comparison::Curve> curves = quartileCurves(experiments_);
    for (size_t index = 0; const Experiment& experiment : experiments_) {
      comparison.groups.push_back({labelOf(experiment), std::move(curves[index++]),
                                   statistics::solvedShares(waitsOf(experiment)),
                                   finalFiguresOf(experiment)});
    }
    if (experiments_.size() > 1) {
      comparison.testName = isRace_ ? "Log-rank test of the lives to a solution"
                                    : fmt::format("Mann-Whitney test of the final {}", first_.figureName);
      comparison.tests = tests();
      comparison.notes = notes();
    }
    return comparison;
  }

 private:
  void requireComparable(const Experiment& experiment) const {
    const std::string label = labelOf(experiment);
    // The unfinished runs are the slow ones, so the rest would make a method look better than it is.
    if (const size_t unfinished = experiment.count(RunRecord::Ending::Unfinished))
      throw Error(fmt::format("{} has {}", label, counted(unfinished, "unfinished run")),
                  "finish the experiment with `neurula evolve --resume`");
    if (experiment.figureName != first_.figureName)
      throw Error(fmt::format("{} measures {} and {} measures {}, so they cannot be compared",
                              labelOf(first_), first_.figureName, label, experiment.figureName));
    // All the runs of an experiment share the luck of its rows, so the test would take that for a difference.
    if (experiment.data && !experiment.data->hasSameJudgedRows(*first_.data))
      throw Error(fmt::format("{} and {} are judged on different rows, so they cannot be compared",
                              labelOf(first_), label),
                  "give both the same data and `--holdout`, and leave columns out by `--ignore`");
    if (!isRace_ && experiments_.size() > 1 && finalFiguresOf(experiment).empty())
      throw Error(fmt::format("{} has a run whose budget left no lives to measure its champion", label),
                  "resume the experiment with a larger `--max-lives`");
  }

  TextTable results() const {
    TextTable table{{"experiment", "runs", "budget"}};
    if (haveGoals_) table[0].insert(table[0].end(), {"solved", "95% interval"});
    table[0].insert(table[0].end(), {"median " + (isRace_ ? "lives" : first_.figureName), "quartiles"});

    for (const Experiment& experiment : experiments_) {
      const size_t runs = experiment.runs.size();
      const std::set<uint64_t> budgets = budgetsOf({&experiment, 1});
      std::vector<std::string> row{labelOf(experiment), withCommas(runs), withCommas(*budgets.begin())};
      if (budgets.size() > 1) row.back() += " to " + withCommas(*budgets.rbegin());
      if (haveGoals_) {
        const size_t solved = experiment.count(RunRecord::Ending::Solved);
        const auto [low, high] = statistics::wilsonInterval(solved, runs);
        row.push_back(fmt::format("{} ({:.1f}%)", withCommas(solved),
                                  100 * static_cast<double>(solved) / static_cast<double>(runs)));
        row.push_back(fmt::format("{:.1f}% to {:.1f}%", 100 * low, 100 * high));
      }
      const auto [low, median, high] =
          isRace_ ? quartilesOfLives(experiment) : quartilesOfFigures(experiment);
      row.insert(row.end(), {median, low == high ? low : fmt::format("{} to {}", low, high)});
      table.push_back(std::move(row));
    }
    return table;
  }

  static std::array<std::string, 3> quartilesOfLives(const Experiment& experiment) {
    const std::vector<statistics::Wait> waits = waitsOf(experiment);
    const auto spell = [&](double share) {
      const std::optional<uint64_t> lives = statistics::livesToSolve(waits, share);
      return lives ? withCommas(*lives)
                   : "over " + withCommas(std::ranges::max(waits, {}, &statistics::Wait::lives).lives);
    };
    return {spell(0.25), spell(0.5), spell(0.75)};
  }

  static std::array<std::string, 3> quartilesOfFigures(const Experiment& experiment) {
    const std::vector<double> figures = finalFiguresOf(experiment);
    if (figures.empty()) return {"unknown", "unknown", "unknown"};
    const auto [low, median, high] = statistics::quartiles(figures);
    const auto spell = [](double value) { return fmt::format("{:.5g}", value); };
    return {spell(low), spell(median), spell(high)};
  }

  statistics::RankTest test(const Experiment& first, const Experiment& second) const {
    if (isRace_) return statistics::logRank(waitsOf(first), waitsOf(second));
    return first.lowerFigureIsBetter ? statistics::mannWhitney(finalFiguresOf(second), finalFiguresOf(first))
                                     : statistics::mannWhitney(finalFiguresOf(first), finalFiguresOf(second));
  }

  TextTable tests() const {
    constexpr double kSignificance = 0.05;
    TextTable table{{"first", "second", "z", "p"}};
    std::vector<double> values;
    std::vector<std::string> leaders;
    for (auto first = experiments_.begin(); first != experiments_.end(); ++first) {
      for (auto second = first + 1; second != experiments_.end(); ++second) {
        const auto [z, p] = test(*first, *second);
        table.push_back(
            {labelOf(*first), labelOf(*second), fmt::format("{:.3f}", z + 0.0), fmt::format("{:.3g}", p)});
        values.push_back(p);
        leaders.push_back(labelOf(z > 0 ? *first : *second));
      }
    }

    const bool hasSeveral = values.size() > 1;
    if (hasSeveral) table[0].emplace_back("p (Holm)");
    table[0].emplace_back("at the 5% level");
    for (size_t index = 0; const double p : statistics::holm(values)) {
      const std::string verdict = leaders[index] + (isRace_ ? " is faster" : " is better");
      std::vector<std::string>& row = table[++index];
      if (hasSeveral) row.push_back(fmt::format("{:.3g}", p));
      row.push_back(p < kSignificance ? verdict : "no clear difference");
    }
    return table;
  }

  std::vector<std::string> notes() const {
    constexpr size_t kFewRuns = 10;
    std::vector<std::string> notes;
    if (first_.data)
      notes.push_back(
          fmt::format("Every run is judged on the same {}, so p allows for the luck of a search, and not for "
                      "that of the rows.",
                      counted(first_.data->judgedRows().size(), "row")));
    if (!isShared("world"))
      notes.emplace_back(isShared("task") ? "The experiments have different worlds."
                                          : "The experiments have different tasks.");
    if (budgetsOf(experiments_).size() > 1)
      notes.emplace_back(
          isRace_ ? "The budgets differ. The test allows for that, and the shares of solved runs do not."
                  : "The budgets differ, which favours the runs that had more lives.");
    if (std::ranges::any_of(experiments_, [](const Experiment& each) { return each.runs.size() < kFewRuns; }))
      notes.push_back(fmt::format("With fewer than {} runs in an experiment, p is only rough.", kFewRuns));
    return notes;
  }

  bool isShared(const std::string& setting) const {
    return std::ranges::all_of(experiments_, [&](const Experiment& each) {
      return settingOf(each, setting) == settingOf(first_, setting);
    });
  }

  static std::string settingOf(const Experiment& experiment, const std::string& name) {
    return experiment.settings.contains(name) ? experiment.settings.at(name) : "";
  }

  /// Where the methods differ, the settings that only one of them has would crowd the table.
  bool isWorthShowing(const std::string& setting) const {
    return isShared("method") || std::ranges::all_of(experiments_, [&](const Experiment& each) {
             return each.settings.contains(setting);
           });
  }

  /// A setting that is a whole file shows as "version 1", "version 2" and so on.
  TextTable differences() const {
    TextTable table{{"setting"}};
    std::set<std::string> names;
    for (const Experiment& experiment : experiments_) {
      table[0].push_back(labelOf(experiment));
      for (const auto& [name, value] : experiment.settings)
        if (!isShared(name) && isWorthShowing(name)) names.insert(name);
    }
    for (const std::string& name : names) {
      std::vector<std::string>& row = table.emplace_back(1, name);
      std::map<std::string, size_t> versions;
      for (const Experiment& experiment : experiments_) {
        const std::string value = settingOf(experiment, name);
        row.push_back(
            value.find('\n') == std::string::npos
                ? value
                : fmt::format("version {}", versions.emplace(value, versions.size() + 1).first->second));
      }
    }
    return table;
  }

  std::span<const Experiment> experiments_;
  const Experiment& first_;
  const bool haveGoals_;
  const bool isRace_;
};

std::string inColumns(const TextTable& table) {
  std::vector<size_t> widths(table.front().size());
  for (const std::vector<std::string>& row : table)
    for (size_t column = 0; column < row.size(); ++column)
      widths[column] = std::max(widths[column], countCharacters(row[column]));

  std::string text;
  for (const std::vector<std::string>& row : table) {
    for (size_t column = 0; column + 1 < row.size(); ++column)
      text += row[column] + std::string(widths[column] + 2 - countCharacters(row[column]), ' ');
    text += row.back() + '\n';
  }
  return text;
}

}  // namespace

page::Comparison compareExperiments(std::span<const Experiment> experiments) {
  return Comparer(experiments).compare();
}

std::string describeComparison(const page::Comparison& comparison) {
  std::string text = inColumns(comparison.results);
  if (!comparison.tests.empty())
    text += fmt::format("\n{}:\n{}", comparison.testName, inColumns(comparison.tests));
  if (!comparison.notes.empty()) text += fmt::format("\n{}\n", fmt::join(comparison.notes, "\n"));
  return text;
}

}  // namespace neurula
