#pragma once

#include <functional>

#include "runtime/model/world.hpp"
#include "support/parallel.hpp"

namespace neurula {

/// A genome as it was written, and the world that it is to live in.
struct Candidate {
  ir::Genome genome;
  std::shared_ptr<const World> world;
  const LifeQuery* query = nullptr;  ///< What its scores' `findings` answer, if anything.
  bool wantsErrors = false;
  bool wantsOutputs = false;  ///< The world must have `situationsWithOutputs`.
};

struct Seeds {
  uint64_t first = 0;
  uint64_t count = 1;
};

struct Score {
  size_t candidate;
  uint64_t seed;
  Outcome outcome;
  LifeFindings findings;
  /// As a search selects on them: `errorsInLife` of them, where less is better.
  std::vector<float> errors;
  /// The last output in each of the task's situations, by actuator and then by situation.
  std::vector<float> outputs;

  friend bool operator==(const Score&, const Score&) = default;
};

/// One for each of the task's cases. A life with no targets has one for all of it.
size_t errorsInLife(const World& world);
/// How many situations the task gives targets for outputs in. It is 0 for episodes, patterns and embryos.
size_t situationsWithOutputs(const World& world);

/// Gets runs of scores on any threads, where it can work on them. The functions that it returns are called
/// one at a time, in order of candidate and then of seed.
using ScoreSink = std::function<std::function<void()>(std::vector<Score>)>;

/// Lives every candidate with every seed. Memory does not grow with the number of lives. Setting `stop` cuts
/// long lives short, so a sink that finds it set must throw.
void score(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& sink, const std::atomic<bool>* stop = nullptr);

}  // namespace neurula
