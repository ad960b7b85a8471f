#include "evolve/embryo/island.hpp"

#include <numeric>
#include <set>

#include "evolve/serialization.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

/// A descent's `changes` are one of these, or else the last plus the number of alleles that mutated.
enum Change : uint8_t { kFounder, kCrossover };

struct Member {
  Alleles alleles;
  embryo::Learning cost;
  Lineage lineage;

  bool isValid(const Encoding& encoding) const {
    return std::ranges::equal(alleles, encoding.choices(), std::less()) && lineage.isValid();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(alleles, cost.epochs, cost.wrongOutputs, cost.squaredError, cost.wrongPatterns, lineage);
  }
};

struct State {
  std::vector<Member> population;  ///< The best first.
  uint32_t epochsOfLastNominee = ~uint32_t{0};

  bool isValid(const EmbryoEvaluator& evaluator) const {
    return population.size() <= evaluator.settings.population &&
           std::ranges::all_of(population,
                               [&](const Member& each) { return each.isValid(evaluator.encoding); });
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(population, epochsOfLastNominee);
  }
};

size_t distance(const Alleles& a, const Alleles& b) {
  return std::transform_reduce(a.begin(), a.end(), b.begin(), size_t{0}, std::plus(), std::not_equal_to());
}

class Island {
 public:
  Island(const EpochJob& job, EmbryoEvaluator& evaluator)
      : job_(job),
        evaluator_(evaluator),
        encoding_(evaluator.encoding),
        settings_(evaluator.settings),
        random_(evaluator.problem.seed, Random::Purpose::Search, job.island, job.epoch),
        state_(job.state.empty() ? State() : unpackValid<State>(job.state, evaluator)),
        population_(state_.population) {}

  EpochResult run(const std::atomic<bool>& stop) && {
    admitMostDistantMigrant();
    for (; result_.lives < job_.quota && !result_.nominates && !stop; ++result_.lives) {
      uint32_t changes = kFounder;
      Member child = population_.size() < settings_.population ? found() : breed(changes);
      child.cost = evaluator_.evaluate(child.alleles, stop);
      child.lineage.extend({job_.epoch, job_.island, static_cast<float>(evaluator_.fitnessOf(child.cost)),
                            static_cast<uint32_t>(child.alleles.size() / encoding_.allelesInGene()),
                            changes});
      admit(std::move(child));
    }
    if (!population_.empty()) summarise();
    result_.state = pack(state_);
    return std::move(result_);
  }

 private:
  /// Of the other islands' best, the one that differs most from our own takes the place of its nearest.
  void admitMostDistantMigrant() {
    if (job_.migrants.empty() || population_.empty()) return;
    std::vector<Member> migrants;
    for (const Bytes& migrant : job_.migrants) migrants.push_back(unpackValid<Member>(migrant, encoding_));
    const auto from = [](const Member& origin) {
      return [&](const Member& other) { return distance(origin.alleles, other.alleles); };
    };
    Member& migrant = *std::ranges::max_element(migrants, {}, from(population_.front()));
    population_.erase(std::ranges::min_element(population_, {}, from(migrant)));
    rank(std::move(migrant));
  }

  /// Random, or else the ancestor and then its mutants.
  Member found() {
    Member founder{encoding_.ancestor().value_or(Alleles())};
    if (founder.alleles.empty()) {
      for (const uint8_t choices : encoding_.choices()) founder.alleles.push_back(random_.below(choices));
    } else if (!population_.empty()) {
      mutate(founder.alleles);
    }
    return founder;
  }

  /// Returns how many alleles it drew again.
  uint32_t mutate(Alleles& alleles) {
    uint32_t count = 0;
    for (size_t index = 0; index < alleles.size(); ++index) {
      if (!random_.chance(encoding_.mutationRate())) continue;
      alleles[index] = random_.below(encoding_.choices()[index]);
      ++count;
    }
    return count;
  }

  /// By linear rank: the best of n weighs n, and the worst 1.
  const Member& select() {
    const size_t count = population_.size();
    size_t ticket = random_.below(count * (count + 1) / 2);
    size_t index = 0;
    for (; ticket >= count - index; ++index) ticket -= count - index;
    return population_[index];
  }

  Member breed(uint32_t& changes) {
    Member child = select();
    const Member& mate = select();
    const auto cut = [&] {
      return encoding_.allelesInGene() * random_.below(child.alleles.size() / encoding_.allelesInGene() + 1);
    };
    const auto [first, last] = std::minmax({cut(), cut()});
    for (size_t index = first; index < last; ++index) child.alleles[index] = mate.alleles[index];
    changes = kCrossover + mutate(child.alleles);
    return child;
  }

  /// A newcomer goes ahead of its equals.
  void rank(Member member) {
    const auto place = std::ranges::lower_bound(population_, member.cost.rank(), {},
                                                [](const Member& each) { return each.cost.rank(); });
    population_.insert(place, std::move(member));
  }

  void admit(Member child) {
    // An island that goes on has been turned down, and tries again with one that learns faster.
    if (settings_.stopWhenSolved && child.cost.wrongOutputs == 0 &&
        child.cost.epochs < state_.epochsOfLastNominee) {
      state_.epochsOfLastNominee = child.cost.epochs;
      result_.nominates = true;
      result_.best = contenderFrom(child);
    }
    rank(std::move(child));
    if (population_.size() > settings_.population) population_.pop_back();
  }

  Contender contenderFrom(const Member& member) const {
    return {pack(member.alleles), evaluator_.fitnessOf(member.cost), evaluator_.meritOf(member.cost), 0,
            member.lineage};
  }

  void summarise() {
    if (!result_.nominates) result_.best = contenderFrom(population_.front());
    result_.emigrant = pack(population_.front());
    std::set<decltype(embryo::Learning().rank())> distinct;
    for (const Member& member : population_) {
      result_.meanFitness += evaluator_.fitnessOf(member.cost) / static_cast<double>(population_.size());
      distinct.insert(member.cost.rank());
    }
    result_.diversity = static_cast<double>(distinct.size()) / settings_.population;
  }

  const EpochJob& job_;
  EmbryoEvaluator& evaluator_;
  const Encoding& encoding_;
  const EmbryoSettings& settings_;
  Random random_;
  State state_;
  std::vector<Member>& population_;
  EpochResult result_;
};

}  // namespace

EmbryoEvaluator::EmbryoEvaluator(const Problem& itsProblem, const EmbryoSettings& itsSettings,
                                 const Encoding& itsEncoding, const LearnerFactory& makeLearner)
    : problem(itsProblem), settings(itsSettings), encoding(itsEncoding) {
  for (Random random(problem.seed, Random::Purpose::Task); seeds_.size() < settings.trials;)
    seeds_.push_back(random.freshSeed());
  for (const Criteria::Scenario& scenario : problem.criteria.scenarios()) {
    const std::shared_ptr<const embryo::World> world = embryo::asEmbryo(*scenario.world);
    simulators.push_back(std::make_unique<embryo::Simulator>(world, ir::hostSimdLevel(),
                                                             makeLearner ? makeLearner(*world) : nullptr));
    patterns_ += static_cast<double>(seeds_.size() * world->patterns.size());
    outputs_ += static_cast<double>(seeds_.size() * world->patterns.size() * world->outputs());
  }
}

embryo::Learning EmbryoEvaluator::evaluate(const Alleles& alleles, const std::atomic<bool>& stop) {
  embryo::Learning sum;
  for (const auto& simulator : simulators) {
    const std::vector<embryo::Network> networks = encoding.develop(alleles, *simulator, seeds_);
    for (const embryo::Learning& learning : simulator->train(networks, seeds_, {.stop = &stop}))
      sum += learning;
  }
  return sum;
}

double EmbryoEvaluator::fitnessOf(const embryo::Learning& sum) const {
  return 1 - sum.wrongPatterns / patterns_;
}

double EmbryoEvaluator::meritOf(const embryo::Learning& sum) const {
  const double more = outputs_ + 1;
  return -(sum.epochs + (sum.wrongOutputs + sum.squaredError / more) / more) /
         static_cast<double>(seeds_.size() * simulators.size());
}

EpochResult runEmbryoEpoch(const EpochJob& job, EmbryoEvaluator& evaluator, const std::atomic<bool>& stop) {
  return Island(job, evaluator).run(stop);
}

void validateEmbryoEpoch(const EpochResult& result, const EmbryoEvaluator& evaluator) {
  unpackValid<State>(result.state, evaluator);
  if (!result.emigrant.empty()) unpackValid<Member>(result.emigrant, evaluator.encoding);
  if (!result.best.genotype.empty())
    requireValid(Member{unpack<Alleles>(result.best.genotype)}.isValid(evaluator.encoding));
}

std::vector<Bytes> embryoGenotypes(const Bytes& state, bool /*isOfVersion1*/) {
  const std::vector<Member> members = unpack<State>(state).population;
  std::vector<Bytes> genotypes(members.size());
  std::ranges::transform(members, genotypes.begin(), [](const Member& each) { return pack(each.alleles); });
  return genotypes;
}

std::string describeEmbryoChanges(uint32_t changes) {
  if (changes <= kCrossover) return changes == kFounder ? "founder" : "crossover";
  return fmt::format("crossover, {} redrawn", counted(changes - kCrossover, "allele"));
}

}  // namespace neurula::evolve
