#include "toolchain/population.hpp"

namespace neurula {

void score(std::vector<Entrant> entrants, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& organisms, const EmbryoSink& embryos, const std::atomic<bool>* stop) {
  for (size_t next = 0; next < entrants.size();) {
    size_t first = next;
    std::vector<Candidate> lattice;
    for (; next < entrants.size() && !entrants[next].world.embryo; ++next)
      lattice.push_back({std::move(entrants[next].genome), entrants[next].world.world});
    score(
        lattice, seeds, engine, threads,
        [&](std::vector<Score> scores) {
          for (Score& each : scores) each.candidate += first;
          return organisms(std::move(scores));
        },
        stop);

    first = next;
    std::vector<EmbryoCandidate> grown;
    for (; next < entrants.size() && entrants[next].world.embryo; ++next)
      grown.push_back({std::move(entrants[next].genome), entrants[next].world.embryo});
    score(grown, seeds, engine, threads, [&](size_t index, uint64_t seed, const embryo::Outcome& outcome) {
      embryos(first + index, seed, outcome);
    });
  }
}

}  // namespace neurula
