#include "toolchain/score.hpp"

#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

struct Lookout final : Observer {
  explicit Lookout(const std::atomic<bool>* flag) : stop(flag) {}
  void observe(const Step& /*step*/) override {}
  bool hasSeenEnough() const override { return *stop; }

  const std::atomic<bool>* stop;
};

class Scorer {
 public:
  Scorer(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
         const std::atomic<bool>* stop)
      : candidates_(candidates),
        seeds_(seeds),
        engine_(engine),
        threads_(threads),
        lookout_(stop),
        nurseries_(threads.count()) {
    // Small batches share the work out evenly, and large ones fill an accelerator.
    const bool isAccelerated = engine.acceleratorUse().has_value();
    const size_t batchesForThread = isAccelerated ? 2 : 64;
    const double even = static_cast<double>(candidates.size()) * static_cast<double>(seeds.count) /
                        static_cast<double>(batchesForThread * threads.count());
    batchSize_ =
        static_cast<size_t>(isAccelerated ? std::clamp(even, 1024.0, 8192.0) : std::clamp(even, 1.0, 256.0));
    window_ = batchesForThread * threads.count();
    if (seeds.count < threads.count() && candidates.size() * seeds.count < threads.count())
      team_ = teamOf(threads);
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
    std::optional<Executable> executable;
  };

  struct Batch {
    Venue venue;
    std::vector<std::pair<std::shared_ptr<Entry>, Seeds>> parts;
  };

  std::optional<Batch> plan() {
    if (next_ == candidates_.size() || seeds_.count == 0) return std::nullopt;
    if (!venue_ || venue_->world != candidates_[next_].world) venue_.emplace(candidates_[next_].world);
    Batch batch{*venue_};
    for (uint64_t room = batchSize_;
         room > 0 && next_ < candidates_.size() && candidates_[next_].world == venue_->world;) {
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
      entry.executable.emplace(optimise(candidates_[entry.candidate].genome, ir::Observed::Behaviour),
                               engine_, world, seeds_.count);
    });
    return *entry.executable;
  }

  std::vector<Score> live(const Batch& batch, size_t thread) {
    const World& world = *batch.venue.world;
    std::vector<LifeOrder> orders;
    std::vector<Score> scores;
    for (const auto& [entry, seeds] : batch.parts) {
      const Executable& executable = compiled(*entry, world);
      for (uint64_t index = 0; index < seeds.count; ++index) {
        orders.push_back({&executable, seeds.first + index});
        scores.push_back({entry->candidate, seeds.first + index});
      }
    }
    std::unique_ptr<Nursery>& nursery = nurseries_[thread];
    if (!nursery || &nursery->world() != &world) nursery = std::make_unique<Nursery>(batch.venue, &engine_);
    if (team_ && needsTeam(world)) nursery->enlist(&*team_);
    // Watching costs every step a little, so it is left out where a whole batch is soon over.
    constexpr double kSoonOver = 2e9;
    const double work =
        static_cast<double>(world.steps) * world.tissue.size.sites() * static_cast<double>(orders.size());
    if (lookout_.stop != nullptr && work > kSoonOver && !engine_.acceleratorUse())
      for (LifeOrder& order : orders)
        order.outcome = nursery->live(*order.executable, order.seed, {std::array<Observer*, 1>{&lookout_}});
    nursery->liveAll(orders);
    for (size_t index = 0; index < orders.size(); ++index)
      scores[index].outcome = orders[index].outcome.value();
    return scores;
  }

  std::span<const Candidate> candidates_;
  Seeds seeds_;
  const Engine& engine_;
  Threads& threads_;
  Lookout lookout_;
  std::optional<Team> team_;  ///< Where there are fewer lives than threads.
  std::vector<std::unique_ptr<Nursery>> nurseries_;
  size_t batchSize_, window_;

  size_t next_ = 0;       ///< The first candidate with lives still to plan,
  uint64_t planned_ = 0;  ///< and how many of them have been.
  std::shared_ptr<Entry> entry_;
  std::optional<Venue> venue_;
};

}  // namespace

void score(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& sink, const std::atomic<bool>* stop) {
  Scorer(candidates, seeds, engine, threads, stop).run(sink);
}

}  // namespace neurula
