#include "toolchain/score.hpp"

#include <deque>

#include "compiler/ir/optimise.hpp"

namespace neurula {
namespace {

/// Results are handed over after each round. A round is long enough that waiting for its last life costs
/// little.
constexpr size_t kLivesInRound = size_t{1} << 14;
constexpr size_t kWorldsInRound = 64;
constexpr size_t kJobsForThread = 64;

class Scorer {
 public:
  Scorer(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads)
      : candidates_(candidates),
        seeds_(seeds),
        engine_(engine),
        threads_(threads),
        nurseries_(threads.count()) {}

  void run(const ScoreSink& sink) {
    while (next_ < candidates_.size() && seeds_.count > 0) {
      planRound();
      outcomes_.resize(lives_.size());
      const size_t livesInJob = std::max<size_t>(1, lives_.size() / (kJobsForThread * threads_.count()));
      threads_.forEach((lives_.size() + livesInJob - 1) / livesInJob, [&](size_t job, size_t thread) {
        for (size_t i = job * livesInJob; i < std::min((job + 1) * livesInJob, lives_.size()); ++i)
          outcomes_[i] = live(*lives_[i].entry, lives_[i].seed, thread);
      });
      for (size_t i = 0; i < lives_.size(); ++i)
        sink(lives_[i].entry->candidate, lives_[i].seed, outcomes_[i]);
    }
  }

 private:
  /// A candidate whose lives are under way. The first thread to need it compiles it, and the last frees it.
  struct Entry {
    Entry(size_t index, Venue where, uint64_t lives)
        : candidate(index), venue(std::move(where)), livesLeft(lives) {}

    size_t candidate;
    Venue venue;
    std::once_flag compiled;
    std::optional<Executable> executable;
    std::atomic<uint64_t> livesLeft;
  };

  struct PlannedLife {
    Entry* entry;
    uint64_t seed;
  };

  void planRound() {
    lives_.clear();
    while (entries_.size() > 1) entries_.pop_front();
    for (size_t worlds = 0;
         next_ < candidates_.size() && lives_.size() < kLivesInRound && worlds < kWorldsInRound;) {
      if (planned_ == 0) {
        const bool sameWorld = !entries_.empty() && entries_.back().venue.world == candidates_[next_].world;
        entries_.emplace_back(next_, sameWorld ? entries_.back().venue : Venue(candidates_[next_].world),
                              seeds_.count);
        worlds += sameWorld ? 0 : 1;
      }
      lives_.push_back({&entries_.back(), seeds_.first + planned_});
      if (++planned_ < seeds_.count) continue;
      planned_ = 0;
      ++next_;
    }
  }

  Outcome live(Entry& entry, uint64_t seed, size_t thread) {
    const World& world = *entry.venue.world;
    std::call_once(entry.compiled, [&] {
      entry.executable.emplace(optimise(candidates_[entry.candidate].genome, ir::Observed::Behaviour),
                               engine_, world, seeds_.count);
    });
    std::unique_ptr<Nursery>& nursery = nurseries_[thread];
    if (!nursery || &nursery->world() != &world) nursery = std::make_unique<Nursery>(entry.venue);
    const Outcome outcome = nursery->live(*entry.executable, seed);
    if (--entry.livesLeft == 0) entry.executable.reset();
    return outcome;
  }

  std::span<const Candidate> candidates_;
  Seeds seeds_;
  const Engine& engine_;
  Threads& threads_;
  std::vector<std::unique_ptr<Nursery>> nurseries_;

  size_t next_ = 0;       ///< The first candidate with lives still to plan,
  uint64_t planned_ = 0;  ///< and how many of them have been.
  std::deque<Entry> entries_;
  std::vector<PlannedLife> lives_;
  std::vector<Outcome> outcomes_;
};

}  // namespace

void score(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine, Threads& threads,
           const ScoreSink& sink) {
  Scorer(candidates, seeds, engine, threads).run(sink);
}

}  // namespace neurula
