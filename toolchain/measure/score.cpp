#include "toolchain/measure/score.hpp"

#include <algorithm>

#include "evolve/lattice/life_errors.hpp"
#include "runtime/lattice_life/simulator.hpp"

namespace neurula {
namespace {

std::vector<float> errorsOf(const LifeRequest& life, const Goal& goal) {
  std::vector<float> errors;
  if (life.errors != nullptr) {
    errors.reserve(life.errors->cases.size());
    evolve::appendCaseErrors(goal, *life.errors, errors);
    return errors;
  }
  return {goal.isEpisodic ? evolve::overallError(goal, life, {})
                          : static_cast<float>(1 - life.outcome.value().fitness)};
}

/// A batch cannot record outputs, so this lives the request again.
std::vector<float> outputsOf(const LifeRequest& life, LatticeSimulator& simulator,
                             const std::atomic<bool>* stop) {
  OutputRecord record(simulator.world().tissue.actuators, situationsWithOutputs(simulator.world()));
  simulator.live(static_cast<const LatticeExecutable&>(*life.executable), life.seed,
                 {.stop = stop, .observed = ir::Observed::Behaviour, .record = &record});
  return {record.all().begin(), record.all().end()};
}

class BatchScorer {
 public:
  BatchScorer(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
              const std::atomic<bool>* stop)
      : candidates_(candidates),
        seeds_(seeds),
        engine_(engine),
        threads_(threads),
        stop_(stop),
        simulators_(threads.count()) {
    // Small batches share the work out evenly, and large ones fill an accelerator.
    const bool isAccelerated = engine.acceleratorUse().has_value();
    const size_t batchesForThread = isAccelerated ? 2 : 64;
    const double even = static_cast<double>(candidates.size()) * static_cast<double>(seeds.count) /
                        static_cast<double>(batchesForThread * threads.count());
    batchSize_ =
        static_cast<size_t>(isAccelerated ? std::clamp(even, 1024.0, 8192.0) : std::clamp(even, 1.0, 256.0));
    window_ = batchesForThread * threads.count();
    // With fewer lives than threads, the threads share each life.
    if (seeds.count < threads.count() && candidates.size() * seeds.count < threads.count())
      options_ = {&engine, threads.count(), std::bind_front(&Threads::share, &threads)};
  }

  void run(const ScoreSink& sink) {
    threads_.stream(
        window_, [&] { return plan(); },
        [&](const Batch& batch, size_t thread) { return sink(live(batch, thread)); });
  }

 private:
  /// A candidate whose lives are under way. The first thread to need it compiles it, and the last frees it.
  struct Entry {
    size_t candidate = 0;
    std::once_flag compiled;
    std::unique_ptr<const Executable> executable;
  };

  struct Batch {
    const World* world;
    std::vector<std::pair<std::shared_ptr<Entry>, Seeds>> parts;
  };

  std::optional<Batch> plan() {
    if (next_ == candidates_.size() || seeds_.count == 0) return std::nullopt;
    Batch batch{candidates_[next_].world.get()};
    for (uint64_t room = batchSize_;
         room > 0 && next_ < candidates_.size() && candidates_[next_].world.get() == batch.world;) {
      if (!entry_) entry_ = std::make_shared<Entry>(next_);
      const uint64_t count = std::min(room, seeds_.count - planned_);
      batch.parts.push_back({entry_, {seeds_.first + planned_, count}});
      room -= count;
      if ((planned_ += count) < seeds_.count) continue;
      entry_.reset();
      planned_ = 0;
      ++next_;
    }
    return batch;
  }

  const Executable& compiled(Entry& entry, const World& world) const {
    std::call_once(entry.compiled, [&] {
      entry.executable = world.compile(candidates_[entry.candidate].genome, engine_, seeds_.count);
    });
    return *entry.executable;
  }

  std::vector<Score> live(const Batch& batch, size_t thread) {
    const World& world = *batch.world;
    std::vector<LifeRequest> requests;
    std::vector<Score> scores;
    for (const auto& [entry, seeds] : batch.parts) {
      const Executable& executable = compiled(*entry, world);
      for (uint64_t index = 0; index < seeds.count; ++index) {
        requests.push_back({.executable = &executable,
                            .seed = seeds.first + index,
                            .query = candidates_[entry->candidate].query});
        scores.push_back({entry->candidate, seeds.first + index});
      }
    }
    const size_t cases = evolve::casesIn(world);
    std::vector<CaseErrors> errors(requests.size());
    for (size_t index = 0; index < requests.size(); ++index) {
      if (cases == 0 || !candidates_[scores[index].candidate].wantsErrors) continue;
      errors[index].reset(cases, world.goal.tolerances.size());
      requests[index].errors = &errors[index];
    }
    auto& [itsWorld, simulator] = simulators_[thread];
    if (std::exchange(itsWorld, &world) != &world) simulator = world.makeSimulator(options_);
    simulator->live(requests, stop_);
    for (size_t index = 0; index < requests.size(); ++index) {
      scores[index].outcome = requests[index].outcome.value();
      scores[index].findings = std::move(requests[index].findings);
      const Candidate& candidate = candidates_[scores[index].candidate];
      if (candidate.wantsErrors) scores[index].errors = errorsOf(requests[index], world.goal);
      if (candidate.wantsOutputs)
        scores[index].outputs =
            outputsOf(requests[index], dynamic_cast<LatticeSimulator&>(*simulator), stop_);
    }
    return scores;
  }

  std::span<const Candidate> candidates_;
  Seeds seeds_;
  const Engine& engine_;
  Threads& threads_;
  const std::atomic<bool>* stop_;
  SimulatorOptions options_{&engine_};
  std::vector<std::pair<const World*, std::unique_ptr<Simulator>>> simulators_;  ///< By thread.
  size_t batchSize_, window_;

  size_t next_ = 0;       ///< The first candidate with lives still to plan,
  uint64_t planned_ = 0;  ///< and how many of them have been.
  std::shared_ptr<Entry> entry_;
};

}  // namespace

size_t errorsInLife(const World& world) { return std::max<size_t>(1, evolve::casesIn(world)); }

size_t situationsWithOutputs(const World& world) {
  const auto* lattice = dynamic_cast<const LatticeWorld*>(&world);
  if (lattice == nullptr || !lattice->task || world.goal.isEpisodic || lattice->pattern() != nullptr)
    return 0;
  return lattice->task->situations();
}

void score(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& sink, const std::atomic<bool>* stop) {
  BatchScorer(candidates, seeds, engine, threads, stop).run(sink);
}

}  // namespace neurula
