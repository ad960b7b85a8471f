#include <algorithm>
#include <map>
#include <set>

#include "python/core/bindings.hpp"
#include "runtime/lattice_life/world.hpp"
#include "toolchain/measure/score.hpp"

namespace neurula::python {
namespace {

using Population = std::vector<std::pair<const ir::Genome*, WorldHandle>>;

/// As `neurula.score` has them: the first seed, how many, the threads, the engine, `errors` and `outputs`.
using ScoreOptions = std::tuple<uint64_t, py::ssize_t, uint32_t, std::string, std::optional<bool>, bool>;

/// The claims of a world's expectations, which take the place of its task's rule.
LifeQuery queryOf(const World& world) {
  LifeQuery query;
  if (!world.goal.expectations) return query;
  for (const Expectation& expectation : *world.goal.expectations)
    for (const Claim& claim : expectation.claims) query.claims.push_back(&claim);
  return query;
}

/// What every world of a population gives for `property`. Nothing where they differ, or there are none.
template <class Property>
auto sharedBy(const Population& population, Property property) {
  std::set<decltype(property(std::declval<const World&>()))> values;
  const World* last = nullptr;
  for (const auto& [genome, handle] : population)
    if (std::exchange(last, handle.world.get()) != handle.world.get()) values.insert(property(*last));
  return values.size() == 1 ? std::optional(*values.begin()) : std::nullopt;
}

/// The arrays of `neurula.Scores`, each by genome and then by seed. `keep` needs no GIL.
class ScoreArrays {
 public:
  ScoreArrays(const Population& population, const ScoreOptions& options)
      : firstSeed_(std::get<0>(options)), shape_{std::ssize(population), std::get<1>(options)} {
    const auto& [first, seeds, threads, engine, wantsErrors, wantsOutputs] = options;
    if (wantsErrors.value_or(true)) addErrors(population, wantsErrors.has_value());
    if (wantsOutputs) addOutputs(population);
    const auto namesIn = [](const World& world) {
      return std::vector(world.measureNames().begin(), world.measureNames().end());
    };
    for (const std::string_view name :
         sharedBy(population, namesIn).value_or(std::vector<std::string_view>()))
      measures_.emplace_back(name, shape_);
  }

  bool hasErrors() const { return errors_.has_value(); }
  bool hasOutputs() const { return outputs_.has_value(); }

  void keep(const Score& score, const Candidate& candidate) {
    const size_t index = score.candidate * shape_[1] + (score.seed - firstSeed_);
    const Outcome& outcome = score.outcome;
    const bool isScored = outcome.scoredSteps > 0;
    fitness_.mutable_data()[index] = isScored ? outcome.fitness : std::numeric_limits<double>::quiet_NaN();
    passed_.mutable_data()[index] =
        candidate.query == nullptr ? candidate.world->goal.passes(outcome) : score.findings.claimsHold();
    neurons_.mutable_data()[index] = outcome.neurons;
    synapses_.mutable_data()[index] = static_cast<int64_t>(outcome.synapses);
    returns_.mutable_data()[index] = outcome.totalReward;
    for (size_t measure = 0; measure < measures_.size(); ++measure)
      measures_[measure].second.mutable_data()[index] = outcome.measures[measure];
    if (errors_) {
      float* errors = errors_->mutable_data() + index * score.errors.size();
      std::ranges::copy(score.errors, errors);
      if (!candidate.world->goal.isEpisodic && !isScored)
        std::fill_n(errors, score.errors.size(), std::numeric_limits<float>::quiet_NaN());
    }
    if (outputs_) std::ranges::copy(score.outputs, outputs_->mutable_data() + index * score.outputs.size());
  }

  py::tuple toTuple() const {
    py::dict measures;
    for (const auto& [name, values] : measures_) measures[py::str(name)] = values;
    return py::make_tuple(fitness_, passed_, neurons_, synapses_, returns_, measures, errors_, outputs_);
  }

 private:
  /// Errors that were not asked for are kept only where they take little memory.
  void addErrors(const Population& population, bool areAskedFor) {
    constexpr double kMostUnasked = 1 << 22;
    const std::optional<size_t> cases = population.empty() ? 1 : sharedBy(population, errorsInLife);
    if (!cases && areAskedFor) throw Error("these genomes' worlds differ in their numbers of cases");
    if (!cases) return;
    const double count = static_cast<double>(shape_[0] * shape_[1]) * static_cast<double>(*cases);
    if (areAskedFor || count <= kMostUnasked)
      errors_.emplace(std::array{shape_[0], shape_[1], static_cast<py::ssize_t>(*cases)});
  }

  /// They are by actuator and then by situation.
  void addOutputs(const Population& population) {
    const auto shapeIn = [](const World& world) {
      const auto situations = static_cast<py::ssize_t>(situationsWithOutputs(world));
      if (situations == 0)
        throw Error("only a lattice task with targets has outputs to give", "step an `Organism` instead");
      return std::pair<py::ssize_t, py::ssize_t>(asLattice(world)->tissue.actuators, situations);
    };
    const auto shape = sharedBy(population, shapeIn);
    if (!shape && !population.empty())
      throw Error("these genomes' worlds differ in their numbers of outputs");
    const auto [actuators, situations] = shape.value_or(std::pair(0, 0));
    outputs_.emplace(std::array{shape_[0], shape_[1], actuators, situations});
  }

  uint64_t firstSeed_;
  std::array<py::ssize_t, 2> shape_;
  py::array_t<double> fitness_{shape_}, returns_{shape_};
  py::array_t<bool> passed_{shape_};
  py::array_t<int64_t> neurons_{shape_}, synapses_{shape_};
  std::vector<std::pair<std::string, py::array_t<double>>> measures_;
  std::optional<py::array_t<float>> errors_, outputs_;
};

py::tuple scoreAll(const Population& population, const ScoreOptions& options) {
  ScoreArrays arrays(population, options);
  std::map<const World*, LifeQuery> queries;
  std::vector<Candidate> candidates;
  for (const auto& [genome, handle] : population) {
    const auto [query, isNew] = queries.try_emplace(handle.world.get());
    if (isNew) query->second = queryOf(*handle.world);
    candidates.push_back({*genome, handle.world, query->second.claims.empty() ? nullptr : &query->second,
                          arrays.hasErrors(), arrays.hasOutputs()});
  }

  interruptibly([&](const std::atomic<bool>& stop) {
    const auto& [first, seeds, threadCount, engine, wantsErrors, wantsOutputs] = options;
    const auto keepAll = [&](const std::vector<Score>& scores) {
      if (stop) throw Error("interrupted");
      for (const Score& each : scores) arrays.keep(each, candidates[each.candidate]);
      return [] {};
    };
    Threads threads(threadCount);
    score(candidates, {first, static_cast<uint64_t>(seeds)}, *makeEngine(parseEngineKind(engine)), threads,
          keepAll, &stop);
  });
  return arrays.toTuple();
}

/// Nothing, with no life lived, where the world lacks a cell that one of the genomes names.
std::optional<py::tuple> scoreList(const GenomeList& list, WorldPlan& plan, const ScoreOptions& options) {
  Population population;
  for (const ir::Genome& genome : list.genomes)
    if (!population.emplace_back(&genome, plan.worldFor(genome)).second.world->admits(genome))
      return std::nullopt;
  return scoreAll(population, options);
}

}  // namespace

void bindScores(py::module_& core) {
  core.def("score", scoreAll);
  core.def("score_list", scoreList);
}

}  // namespace neurula::python
