// What a page tells of a search.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace neurula::page {

struct SearchStory {
  enum class Status : uint8_t { Running, Solved, Failed, Ended };

  /// The one figure that stands for the champion, such as "97.4%", and what it is.
  struct Quote {
    std::string value, meaning;
  };
  /// How to have the same run again.
  struct Recipe {
    std::string command;                       ///< Empty where no command can.
    std::map<std::string, std::string> files;  ///< Those that the command names and the run's folder lacks.
    std::map<std::string, std::string> settings;
  };
  struct Round {
    uint64_t lives;
    double score;  ///< The best so far, in the story's `unit`.
    double best, mean, diversity;
  };
  struct Champion {
    uint64_t lives;
    std::optional<double> score;
    std::string genome;
  };
  struct Ancestor {
    uint32_t epoch, island, genes, omittedBefore;
    std::string changes;
  };
  /// The champion's predictions for the rows that a data set holds out.
  struct Holdout {
    std::string target;
    std::vector<std::string> classes;  ///< Empty for numbers. Otherwise the values below are indices into it.
    std::vector<double> targets, predictions;
  };
  /// A genome on a search's map or front. `cells` and `values` are by measure, and the cells their lower
  /// ends.
  struct Elite {
    std::vector<std::optional<double>> cells, values;
    double error, fitness, passed;
    uint32_t lives;
    bool isFresh;  ///< Whether its figures are from seeds that did not select it.
    std::string genome;
  };
  struct Elites {
    bool isFront = false;
    std::vector<std::pair<std::string, double>> measures;  ///< Each one's name, and the width of its cells.
    std::vector<Elite> rows;
  };

  Status status = Status::Running;
  std::string verdict;  ///< A word or two, such as "Not solved".
  std::string ending;   ///< Sentences that follow the verdict.
  std::optional<Quote> quote;
  Recipe recipe;

  std::string unit;  ///< What the search improves, in the task's own terms.
  bool lessIsBetter = false;
  std::vector<Round> rounds;
  std::vector<Champion> champions;  ///< The latest of them, in order.

  std::string genome;  ///< The champion's text,
  uint32_t genes = 0;  ///< and how many genes that has.
  std::vector<Ancestor> ancestors;
  std::optional<Holdout> holdout;
  std::optional<Elites> elites;
};

}  // namespace neurula::page
