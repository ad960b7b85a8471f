#include "evolve/embryo/island.hpp"

#include <numeric>
#include <set>

#include "evolve/archive.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

/// A descent's `changes` are one of these, or else the last plus the number of alleles that mutated.
enum Change : uint8_t { kFounder, kCrossover };

struct Member {
  Alleles alleles;
  embryo::Learning cost;
  Lineage lineage;

  bool isSound(const Encoding& encoding) const {
    return std::ranges::equal(alleles, encoding.choices(), std::less()) && lineage.isSound();
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(alleles, cost.epochs, cost.wrongOutputs, cost.squaredError, cost.wrongPatterns, lineage);
  }
};

struct State {
  std::vector<Member> population;  ///< The best first.
  uint32_t epochsOfLastNominee = ~uint32_t{0};

  bool isSound(const Laboratory& laboratory) const {
    return population.size() <= laboratory.problem.settings.population &&
           std::ranges::all_of(population,
                               [&](const Member& each) { return each.isSound(*laboratory.encoding); });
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
  Island(const EpochJob& job, Laboratory& laboratory)
      : job_(job),
        laboratory_(laboratory),
        encoding_(*laboratory.encoding),
        settings_(laboratory.problem.settings),
        random_(laboratory.problem.seed, Random::Purpose::Search, job.island, job.epoch),
        state_(job.state.empty() ? State() : unpackSound<State>(job.state, laboratory)),
        population_(state_.population) {}

  EpochResult run(const std::atomic<bool>& stop) && {
    welcomeTheMostForeign();
    for (; result_.lives < job_.quota && !result_.nominates && !stop; ++result_.lives) {
      uint32_t changes = kFounder;
      Member child = population_.size() < settings_.population ? found() : breed(changes);
      child.cost = laboratory_.evaluate(child.alleles);
      child.lineage.extend({job_.epoch, job_.island, static_cast<float>(laboratory_.fitnessOf(child.cost)),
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
  void welcomeTheMostForeign() {
    if (job_.migrants.empty() || population_.empty()) return;
    std::vector<Member> migrants;
    for (const Bytes& migrant : job_.migrants) migrants.push_back(unpackSound<Member>(migrant, encoding_));
    const auto from = [](const Member& origin) {
      return [&](const Member& other) { return distance(origin.alleles, other.alleles); };
    };
    Member& migrant = *std::ranges::max_element(migrants, {}, from(population_.front()));
    population_.erase(std::ranges::min_element(population_, {}, from(migrant)));
    rank(std::move(migrant));
  }

  Member found() {
    Member founder;
    for (const uint8_t choices : encoding_.choices()) founder.alleles.push_back(random_.below(choices));
    return founder;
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
    changes = kCrossover;
    for (size_t index = 0; index < child.alleles.size(); ++index) {
      if (!random_.chance(encoding_.mutationRate())) continue;
      child.alleles[index] = random_.below(encoding_.choices()[index]);
      ++changes;
    }
    return child;
  }

  /// A newcomer goes ahead of its equals.
  void rank(Member member) {
    const auto place = std::ranges::lower_bound(population_, member.cost, {}, &Member::cost);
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
    return {pack(member.alleles), laboratory_.fitnessOf(member.cost), laboratory_.meritOf(member.cost),
            member.lineage};
  }

  void summarise() {
    if (!result_.nominates) result_.best = contenderFrom(population_.front());
    result_.emigrant = pack(population_.front());
    std::set<embryo::Learning> distinct;
    for (const Member& member : population_) {
      result_.meanFitness += laboratory_.fitnessOf(member.cost) / static_cast<double>(population_.size());
      distinct.insert(member.cost);
    }
    result_.diversity = static_cast<double>(distinct.size()) / settings_.population;
  }

  const EpochJob& job_;
  Laboratory& laboratory_;
  const Encoding& encoding_;
  const EmbryoSettings& settings_;
  Random random_;
  State state_;
  std::vector<Member>& population_;
  EpochResult result_;
};

}  // namespace

Laboratory::Laboratory(const EmbryoProblem& itsProblem, const Engine& engine)
    : problem(itsProblem),
      nursery(problem.world, ir::hostSimdLevel(), problem.makeLearner ? problem.makeLearner() : nullptr),
      encoding(problem.isDirect ? makeDirectEncoding(problem.settings, *problem.world)
                                : makeOperons(problem.settings, nursery, engine)) {
  for (Random random(problem.seed, Random::Purpose::Task); seeds.size() < problem.settings.trials;)
    seeds.push_back(random.freshSeed());
}

embryo::Learning Laboratory::evaluate(const Alleles& alleles) {
  embryo::Learning sum;
  for (size_t trial = 0; const embryo::Network& network : encoding->develop(alleles, seeds))
    sum += nursery.train(network, seeds[trial++]);
  return sum;
}

double Laboratory::fitnessOf(const embryo::Learning& sum) const {
  return 1 - sum.wrongPatterns / static_cast<double>(seeds.size() * problem.world->patterns.size());
}

double Laboratory::meritOf(const embryo::Learning& sum) const {
  const auto allOutputs =
      static_cast<double>(seeds.size() * problem.world->patterns.size() * problem.world->outputs() + 1);
  return -(sum.epochs + (sum.wrongOutputs + sum.squaredError / allOutputs) / allOutputs) /
         static_cast<double>(seeds.size());
}

EpochResult runEmbryoEpoch(const EpochJob& job, Laboratory& laboratory, const std::atomic<bool>& stop) {
  return Island(job, laboratory).run(stop);
}

void validateEmbryoEpoch(const EpochResult& result, const Laboratory& laboratory) {
  unpackSound<State>(result.state, laboratory);
  if (!result.emigrant.empty()) unpackSound<Member>(result.emigrant, *laboratory.encoding);
}

std::string describeEmbryoChanges(uint32_t changes) {
  if (changes <= kCrossover) return changes == kFounder ? "founder" : "crossover";
  return fmt::format("crossover, {} redrawn", counted(changes - kCrossover, "allele"));
}

}  // namespace neurula::evolve
