#include "toolchain/embryo/score.hpp"

#include "compiler/ir/optimise.hpp"

namespace neurula {

void score(std::span<const EmbryoCandidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const EmbryoSink& sink) {
  struct Job {
    size_t candidate;
    Seeds seeds;
  };
  const uint64_t seedsInJob = std::clamp<uint64_t>(seeds.count / threads.count(), 1, 8);
  size_t next = 0;
  uint64_t planned = 0;
  const auto plan = [&]() -> std::optional<Job> {
    if (next == candidates.size()) return std::nullopt;
    const Job job{next, {seeds.first + planned, std::min(seedsInJob, seeds.count - planned)}};
    planned = (planned + job.seeds.count) % seeds.count;
    next += planned == 0 ? 1 : 0;
    return job;
  };

  std::vector<std::unique_ptr<embryo::Nursery>> nurseries(threads.count());
  threads.stream(size_t{8} * threads.count(), plan, [&](const Job& job, size_t thread) {
    const auto& [genome, world] = candidates[job.candidate];
    std::unique_ptr<embryo::Nursery>& nursery = nurseries[thread];
    if (!nursery || &nursery->world() != world.get()) nursery = std::make_unique<embryo::Nursery>(world);
    const embryo::Executable executable(optimise(genome, ir::Observed::State), engine);
    std::vector<embryo::Outcome> outcomes;
    while (outcomes.size() < job.seeds.count)
      outcomes.push_back(nursery->live(executable, job.seeds.first + outcomes.size()));
    return [&sink, job, outcomes = std::move(outcomes)] {
      for (size_t index = 0; index < outcomes.size(); ++index)
        sink(job.candidate, job.seeds.first + index, outcomes[index]);
    };
  });
}

}  // namespace neurula
