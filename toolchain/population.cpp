#include "toolchain/population.hpp"

namespace neurula {

void score(std::vector<Entrant> entrants, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& organisms, const EmbryoSink& embryos, const std::atomic<bool>* stop) {
  for (size_t first = 0, next = 0; first < entrants.size(); first = next) {
    if (entrants[first].world.embryo) {
      std::vector<EmbryoCandidate> run;
      for (; next < entrants.size() && entrants[next].world.embryo; ++next)
        run.push_back({std::move(entrants[next].genome), entrants[next].world.embryo});
      score(run, seeds, engine, threads, [&](size_t index, uint64_t seed, const embryo::Outcome& outcome) {
        embryos(first + index, seed, outcome);
      });
    } else {
      std::vector<Candidate> run;
      for (; next < entrants.size() && !entrants[next].world.embryo; ++next)
        run.push_back({std::move(entrants[next].genome), entrants[next].world.world});
      const auto renumbered = [&](std::vector<Score> scores) {
        for (Score& each : scores) each.candidate += first;
        return organisms(std::move(scores));
      };
      score(run, seeds, engine, threads, renumbered, stop);
    }
  }
}

}  // namespace neurula
