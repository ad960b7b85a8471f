#include "evolve/lattice/champion.hpp"

#include "compiler/ir/optimise.hpp"
#include "evolve/lattice/draft.hpp"

namespace neurula::evolve {
namespace {

constexpr uint32_t kTrials = 100;
/// A task is solved by 95 of 100. A nominee must do better, since one of many would get there by luck.
constexpr uint32_t kFailuresAllowed = 5;
constexpr uint32_t kFailuresAllowedOfNominee = 0;
constexpr size_t kFirstWitnesses = 4;
constexpr int kMostStrippings = 6;

ir::Operand selectedType(const Draft::Gene& gene) {
  const auto selector = std::ranges::find(gene.atoms, ir::Op::Sup, &ir::Item::op);
  return selector == gene.atoms.end() ? ir::Operand::fromCode(0) : selector->operand;
}

/// Puts each type's genes together, and makes one gene of those with the same condition.
Draft arranged(Draft draft) {
  for (Draft::Gene& gene : draft.genes) {
    std::ranges::stable_partition(gene.atoms,
                                  [](ir::Item atom) { return info(atom.op).role == ir::Role::TypeGuard; });
    if (gene.atoms.empty()) gene.atoms.push_back({ir::Op::Noc});
  }
  std::ranges::stable_sort(draft.genes, {}, [](const Draft::Gene& gene) {
    return std::pair(gene.atoms.front().op == ir::Op::Sup, selectedType(gene));
  });
  Draft merged;
  for (Draft::Gene& gene : draft.genes) {
    const auto same = std::ranges::find(merged.genes, gene.atoms, &Draft::Gene::atoms);
    if (same == merged.genes.end() || same->size() + gene.size() > ir::kMaxItemsInGene) {
      merged.genes.push_back(std::move(gene));
    } else {
      same->commands.insert(same->commands.end(), gene.commands.begin(), gene.commands.end());
    }
  }
  return merged;
}

class Examiner {
 public:
  Examiner(uint64_t mostLives, Assessor& assessor, Random random, const std::atomic<bool>& stop)
      : assessor_(assessor),
        random_(random),
        stop_(stop),
        livesBefore_(assessor.lives()),
        mostLives_(mostLives) {}

  /// Stripping is judged on a few witness seeds. Where the result then fails on a fresh seed that the
  /// original passes, that seed joins the witnesses and stripping starts again.
  Examination run(const ir::Genome& original, uint32_t failuresAllowed, bool givesUpEarly) {
    while (witnesses_.size() < kFirstWitnesses && livesLeft() > kTrials)
      addWitness(original, random_.freshSeed());
    Examination result;
    for (int attempt = 1; attempt <= kMostStrippings; ++attempt) {
      const bool isLast = attempt == kMostStrippings || livesLeft() < uint64_t{3} * kTrials;
      result = {attempt == kMostStrippings ? original : strip(original)};
      const std::vector<uint64_t> failures = check(result, givesUpEarly ? failuresAllowed : kTrials);
      result.champion.solved = result.champion.trials == kTrials && failures.size() <= failuresAllowed;
      if (result.champion.solved || isLast || failures.empty()) break;
      bool strippingIsToBlame = false;
      for (const uint64_t seed : failures | std::views::take(2))
        strippingIsToBlame |= addWitness(original, seed);
      if (!strippingIsToBlame) break;
    }
    result.champion.lives = assessor_.lives() - livesBefore_;
    return result;
  }

 private:
  struct Witness {
    uint64_t seed;
    double fitness;
    bool passes;
    uint32_t neurons;
  };

  uint64_t livesLeft() const { return stop_ ? 0 : mostLives_ - (assessor_.lives() - livesBefore_); }

  /// Returns whether the genome passes with that seed.
  bool addWitness(const ir::Genome& genome, uint64_t seed) {
    if (livesLeft() == 0) return false;
    const Assessment life =
        assessor_.live(*assessor_.compile(optimise(genome, ir::Observed::Behaviour)), seed);
    witnesses_.insert(witnesses_.begin(),
                      {seed, life.fitness, life.passes, life.neurons});  // The newest is the most telling.
    return life.passes;
  }

  /// Whether a simpler genome does as well on every witness, with no more neurons. One that is the same once
  /// optimised needs no life.
  bool isAsGood(const Draft& draft) {
    constexpr double kSlack = 0.002;
    const ir::Genome optimised = optimise(draft.toGenome(), ir::Observed::Behaviour);
    const uint64_t hash = canonicalHash(optimised);
    if (hash == acceptedHash_) return true;
    if (witnesses_.empty() || livesLeft() < kTrials + witnesses_.size()) return false;
    const auto executable = assessor_.compile(optimised);
    const bool asGood = std::ranges::all_of(witnesses_, [&](const Witness& witness) {
      const Assessment life = assessor_.live(*executable, witness.seed, witness.neurons);
      return life.neurons <= witness.neurons && life.fitness >= witness.fitness - kSlack &&
             (life.passes || !witness.passes);
    });
    if (asGood) acceptedHash_ = hash;
    return asGood;
  }

  /// Tries the draft without each element of one of its lists, last first.
  template <class T>
  bool thin(Draft& draft, std::vector<T>& list, size_t fewest) {
    bool thinned = false;
    for (auto index = std::ssize(list); index-- > 0 && list.size() > fewest && !stop_;) {
      T removed = std::move(list[index]);
      list.erase(list.begin() + index);
      if (isAsGood(draft)) {
        thinned = true;
      } else {
        list.insert(list.begin() + index, std::move(removed));
      }
    }
    return thinned;
  }

  /// An `EXT` and an `INH` in one gene may each be needed only because of the other.
  bool cancelOpposites(Draft& draft, Draft::Gene& gene) {
    const std::vector<ir::Item> before = gene.commands;
    for (const ir::Op op : {ir::Op::Ext, ir::Op::Inh})
      if (const auto found = std::ranges::find(gene.commands, op, &ir::Item::op);
          found != gene.commands.end())
        gene.commands.erase(found);
    if (gene.commands.size() + 2 == before.size() && isAsGood(draft)) return true;
    gene.commands = before;
    return false;
  }

  ir::Genome strip(const ir::Genome& genome) {
    constexpr size_t kMostItems = 5000;  // Each removal costs a pass over the genome.
    if (genome.items().size() > kMostItems) return genome;
    acceptedHash_ = canonicalHash(optimise(genome, ir::Observed::Behaviour));
    Draft draft(genome);
    for (bool thinned = true; thinned;) {
      thinned = thin(draft, draft.genes, 0);
      for (Draft::Gene& gene : draft.genes) {
        thinned |= cancelOpposites(draft, gene);
        thinned |= thin(draft, gene.commands, 1);
        thinned |= thin(draft, gene.atoms, 0);
      }
    }
    const Draft tidy = arranged(Draft(draft.toGenome()));
    if (isAsGood(tidy)) draft = tidy;
    for (Draft::Gene& gene : draft.genes)  // Merging can bring opposites together.
      while (cancelOpposites(draft, gene)) continue;
    return draft.toGenome();
  }

  /// Returns the seeds on which it failed.
  std::vector<uint64_t> check(Examination& examination, uint32_t failuresAllowed) {
    Champion& champion = examination.champion;
    const auto executable = assessor_.compile(optimise(examination.genome, ir::Observed::Behaviour));
    std::vector<uint64_t> failures;
    double total = 0;
    for (; champion.trials < kTrials && failures.size() <= failuresAllowed && livesLeft() > 0;
         ++champion.trials) {
      const uint64_t seed = random_.freshSeed();
      const Assessment life = assessor_.live(*executable, seed);
      total += life.fitness;
      if (!life.passes) failures.push_back(seed);
    }
    champion.passed = champion.trials - failures.size();
    champion.contender.fitness = champion.trials == 0 ? 0 : total / champion.trials;
    return failures;
  }

  Assessor& assessor_;
  Random random_;
  const std::atomic<bool>& stop_;
  uint64_t livesBefore_;
  uint64_t mostLives_;
  std::vector<Witness> witnesses_;
  uint64_t acceptedHash_ = 0;
};

}  // namespace

Examination examineGenome(const ir::Genome& genome, Worker::Occasion occasion, uint64_t mostLives,
                          Assessor& assessor, Random random, const std::atomic<bool>& stop) {
  const bool isNominee = occasion == Worker::Occasion::Nomination;
  return Examiner(mostLives, assessor, random, stop)
      .run(genome, isNominee ? kFailuresAllowedOfNominee : kFailuresAllowed, isNominee);
}

}  // namespace neurula::evolve
