#include "evolve/store/version_1.hpp"

#include "evolve/serialization.hpp"

namespace neurula::evolve {
namespace {

struct StoredContender {
  Contender value;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(value.genotype, value.fitness, value.merit, value.lineage);
  }
};

/// Its fitness came from the fresh seeds, if it had any.
Champion championOf(const Contender& contender, bool solved, uint32_t passed, uint32_t trials) {
  return {contender,
          {.lives = trials, .passed = passed, .fitness = contender.fitness, .merit = contender.fitness},
          solved};
}

struct StoredResult {
  StoredContender champion;
  bool solved = false;
  uint32_t passed = 0, trials = 0;
  uint64_t livesOfChampion = 0, lives = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(champion, solved, passed, trials, livesOfChampion, lives);
  }
};

struct StoredState {
  Checkpoint checkpoint;
  std::optional<StoredContender> best;
  bool solved = false;
  uint32_t passed = 0, trials = 0;
  std::optional<StoredResult> result;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(checkpoint.rounds, checkpoint.lives, checkpoint.livesAtLastGain, checkpoint.islands,
            checkpoint.emigrantsDue, checkpoint.emigrantsNext);
    archive(best, solved, passed, trials, result);
  }
};

}  // namespace

// The best of an unsolved run had been measured only by the lives that selected it, so it is no champion yet.
Store::Progress readVersion1(std::string_view state) {
  auto [checkpoint, best, solved, passed, trials, result] = unpack<StoredState>(state);
  Store::Progress progress{.checkpoint = std::move(checkpoint), .isOfVersion1 = true};
  if (best) progress.checkpoint.leader = best->value;
  if (best && solved) progress.checkpoint.champion = championOf(best->value, true, passed, trials);
  if (result)
    progress.result = {championOf(result->champion.value, result->solved, result->passed, result->trials),
                       result->lives};
  // The islands' best are among their members, so nothing is lost with the emigrants.
  progress.checkpoint.emigrantsDue.clear();
  progress.checkpoint.emigrantsNext.clear();
  return progress;
}

}  // namespace neurula::evolve
