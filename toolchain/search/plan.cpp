#include "toolchain/search/plan.hpp"

#include <set>
#include <utility>

#include "compiler/check/checker.hpp"
#include "runtime/data/data_set.hpp"
#include "toolchain/models/models.hpp"
#include "toolchain/search/own_fitness.hpp"

namespace neurula {
namespace {

using Stored = evolve::StoredSettings;

bool hasName(std::span<const Assignment> settings, std::string_view name) {
  return std::ranges::any_of(settings,
                             [&](const Assignment& each) { return equalsIgnoringCase(each.name, name); });
}

const evolve::Method& methodOf(const Model& model, const std::optional<std::string>& name) {
  std::vector<std::string> names;
  for (const evolve::Method& method : model.methods()) {
    if (!name || equalsIgnoringCase(*name, method.name)) return method;
    names.emplace_back(method.name);
  }
  throw Error(fmt::format("the {} model has no method {}", nameOf(model.id()), quote(*name)),
              suggestion(*name, names));
}

/// The stored setting that has the ancestor with this index.
std::string nameOfAncestor(size_t index) { return index == 0 ? "from" : fmt::format("from_{}", index + 1); }

/// The cells that any of the genomes names.
ir::Periphery namedByAny(std::span<const ir::Genome> genomes) {
  ir::Periphery all;
  for (const ir::Genome& genome : genomes) {
    const ir::Periphery named = namedPeriphery(genome);
    all.sensors = std::max(all.sensors, named.sensors);
    all.actuators = std::max(all.actuators, named.actuators);
    all.rewardSensor |= named.rewardSensor;
  }
  return all;
}

void requireAncestorsFor(const Model& model, std::span<const ir::Genome> ancestors) {
  constexpr size_t kMostAncestors = 10'000;
  if (ancestors.size() > kMostAncestors)
    throw Error(fmt::format("{} to start from are over the limit of {}", counted(ancestors.size(), "genome"),
                            withCommas(kMostAncestors)));
  for (const ir::Genome& ancestor : ancestors)
    if (ancestor.model() != model.id())
      throw Error(fmt::format("the genome to start from is for the {} model, and the task for the {}",
                              nameOf(ancestor.model()), nameOf(model.id())));
}

/// The request's own fitness, with the stored goal unless it gives one. It must have one just where the run
/// has.
std::shared_ptr<const OwnFitness> fitnessToResume(const Stored& stored, const EvolveRequest& request) {
  if (stored.contains("fitness") && !request.fitness)
    throw Error("this run's fitness is a program's own",
                "resume it from that program, and give it the fitness function again");
  if (!request.fitness) return nullptr;
  if (!stored.contains("fitness"))
    throw Error("this run has its task's fitness, so it cannot go on with another",
                "start a new run from its population");
  OwnFitness fitness = *request.fitness;
  if (!fitness.goal && stored.contains("fitness_goal"))
    fitness.goal = parseNumber<double>(stored.at("fitness_goal"));
  return std::make_shared<OwnFitness>(std::move(fitness));
}

/// The request that would start the stored run, apart from its world.
EvolveRequest requestOf(const Stored& stored, const Model& model) {
  EvolveRequest request{.method = stored.at("method"), .seed = parseNumber<uint64_t>(stored.at("seed"))};
  parseValue({"islands", stored.at("islands")}, {1, 1e9}, request.islands.emplace());
  for (std::string name; stored.contains(name = nameOfAncestor(request.ancestors.size()));)
    request.ancestors.push_back(check(std::make_shared<Source>(name, stored.at(name))).genome);
  for (const Assignment& setting : methodOf(model, request.method).settle({}))
    if (stored.contains(setting.name))
      request.world.settings.push_back({setting.name, stored.at(setting.name)});
  return request;
}

void refuseChange(const std::string& name, const Stored& before, const Stored& after) {
  const auto valueIn = [&](const Stored& settings) {
    return settings.contains(name) ? settings.at(name) : "\n";
  };
  const std::string old = valueIn(before);
  const std::string wanted = valueIn(after);
  if (old == wanted) return;
  const bool fitsOnLine = (old + wanted).find('\n') == std::string::npos;
  throw Error(fitsOnLine ? fmt::format("this run has `{}` = {}, so it cannot go on with {}", name,
                                       printable(old), printable(wanted))
                         : fmt::format("this run has another `{}`, so it cannot go on with this one", name),
              "leave that out, or start a new run");
}

}  // namespace

std::vector<SearchPlan::NamedSetup> SearchPlan::setupsOf(const WorldFile& file, const std::string& scenario) {
  if (!scenario.empty()) return {{scenario, file.setupFor(scenario)}};
  std::vector<NamedSetup> setups;
  if (file.defaultScenario().empty()) {
    std::string name = "default";
    while (std::ranges::count(file.scenarios, name, &Scenario::name) > 0) name += '_';
    setups.push_back({name, file.base});
  }
  for (const Scenario& each : file.scenarios) setups.push_back({each.name, file.setupFor(each)});
  return setups;
}

SearchPlan::SearchPlan(const std::vector<NamedSetup>& setups, const EvolveRequest& request)
    : model_(&modelFor(
          setups.front().setup.overriddenBy(request.world),
          request.ancestors.empty() ? allModels().front()->id() : request.ancestors.front().model())),
      method_(&methodOf(*model_, request.method)),
      islands_(request.islands.value_or(method_->defaultIslands)),
      fitness_(request.fitness) {
  requireAncestorsFor(*model_, request.ancestors);
  Setup changes = request.world;
  std::vector<Assignment> settings = takeSettings(changes);
  const bool hasExpectations = !fitness_ && std::ranges::any_of(setups, [&](const NamedSetup& each) {
    return each.setup.overriddenBy(changes).expectations != nullptr;
  });

  std::set<std::string> seen;
  bool anyIsScored = false;
  for (const auto& [scenario, given] : setups) {
    Setup setup = given.overriddenBy(changes);
    if (fitness_) setup.expectations = nullptr;
    ir::Periphery named = namedByAny(request.ancestors);
    if (setup.task && setup.task->custom) {
      customTaskArguments_ = setup.task->customArguments;
      named.rewardSensor = true;  // In an environment, the reward may be all that there is to learn from.
    }
    const bool addsExpectations = setup.expectations != nullptr;
    if (hasExpectations && !addsExpectations)
      setup.expectations = std::make_shared<std::vector<Expectation>>();
    std::shared_ptr<const World> world = resolveWorld(setup, model_->id(), named);
    const bool isScored = fitness_ || world->isScored();
    anyIsScored |= isScored;
    if (addsExpectations || (isScored && (setups.size() == 1 || seen.insert(world->toToml("")).second)))
      worlds_.push_back({scenario, std::move(world)});
  }

  if (!anyIsScored) {
    if (changes.task ||
        std::ranges::any_of(setups, [](const NamedSetup& each) { return each.setup.task.has_value(); }))
      throw Error("no step of this task is scored, so there is nothing to select for",
                  "give it expected outputs, within its `steps`");
    throw Error("there is no task to evolve for",
                "name a built-in task or a world that has one, or give `--data`, `--table` or `--schedule`");
  }
  pose(request, std::move(settings));
}

void SearchPlan::pose(const EvolveRequest& request, std::vector<Assignment> settings) {
  std::vector<NamedWorld> worlds = worlds_;
  if (fitness_) {
    for (NamedWorld& each : worlds) each.world = judgedBy(*fitness_, *each.world);
    if (method_ != &model_->methods().front())
      throw Error(fmt::format("a fitness of one's own needs the default method, `{}`",
                              model_->methods().front().name));
    // These take it that only outputs, cells and wiring count.
    for (const char* name : {"skip_silent", "prune_dead", "tuning"}) settings.push_back({name, "false"});
    settings = method_->settle(settings);
  }
  problem_ = std::make_shared<evolve::Problem>(evolve::Problem{evolve::Criteria(worlds), std::move(settings),
                                                               request.seed.value_or(0), request.ancestors});
  for (const ir::Genome& ancestor : request.ancestors)
    for (const ir::Item item : ancestor.items())
      if (!criteria().periphery().has(item.operand))
        throw Error(fmt::format("the genome to start from names `{}`, and the task has no such cell",
                                spell(item.operand)));
}

const evolve::Method& SearchPlan::methodIn(const Stored& stored) {
  if (!stored.contains("method") || !stored.contains("world"))
    throw Error("the run's settings lack its method or its world");
  const WorldFile file = parseWorldFile(std::make_shared<Source>("the run's world", stored.at("world")));
  return methodOf(modelFor(setupsOf(file, "").front().setup), stored.at("method"));
}

std::vector<Assignment> SearchPlan::takeSettings(Setup& changes) const {
  const std::vector<Assignment> defaults = method_->settle({});
  std::vector<std::string> known = model_->settingNames();
  std::vector<Assignment> own;
  // Only the program knows what size its fitness wants, so its cap is the largest unless it sets another.
  if (fitness_ && hasName(defaults, "neuron_cap")) own.push_back({"neuron_cap", "10000000"});
  for (Assignment& setting : std::exchange(changes.settings, {})) {
    const bool isModels = std::ranges::any_of(
        known, [&](const std::string& name) { return equalsIgnoringCase(name, setting.name); });
    if (isModels || hasName(defaults, setting.name)) {
      (isModels ? changes.settings : own).push_back(std::move(setting));
      continue;
    }
    for (const evolve::Method& other : model_->methods())
      if (hasName(other.settle({}), setting.name))
        throw setting.origin.error(
            fmt::format("{} is a setting of the method `{}`, and this search uses `{}`", quote(setting.name),
                        other.name, method_->name),
            fmt::format("leave it out, or give `--method {}`", other.name));
    for (const Assignment& each : defaults) known.push_back(each.name);
    throw setting.origin.error(fmt::format("there is no setting {}", quote(setting.name)),
                               suggestion(setting.name, known));
  }
  return method_->settle(own);
}

SearchPlan SearchPlan::forNewRun(const EvolveRequest& request) {
  std::vector<NamedSetup> setups =
      setupsOf(request.worldFile ? *request.worldFile : WorldFile(), request.scenario);
  for (NamedSetup& each : setups) each.setup.isForSearch = true;
  if (const Setup first = setups.front().setup.overriddenBy(request.world);
      request.world.task && request.world.task->isData && request.world.task->csv && !first.data.target)
    throw DataSet::errorForNoTarget(*DataSet::read(first.task->csv, {}));
  SearchPlan plan(setups, request);
  if (request.fitness) return plan;
  for (const NamedWorld& each : plan.worlds_) each.world->requireSolvable();
  return plan;
}

SearchPlan SearchPlan::forStoredRun(const Stored& stored, const EvolveRequest& request) {
  for (const char* name : {"method", "islands", "seed", "world", "task"})
    if (!stored.contains(name)) throw Error(fmt::format("the run's settings lack `{}`", name));
  std::vector<NamedSetup> setups =
      setupsOf(parseWorldFile(std::make_shared<Source>("the run's world", stored.at("world"))), "");
  const std::shared_ptr<const OwnFitness> fitness = fitnessToResume(stored, request);
  const bool hasCustomTask =
      (!fitness || stored.contains("task_arguments")) &&
      std::ranges::none_of(setups, [](const NamedSetup& each) { return each.setup.task.has_value(); });
  if (hasCustomTask && !request.world.task)
    throw Error("this run's task is a program's own",
                "resume it from that program, and give it the task again");
  for (NamedSetup& each : setups)
    if (hasCustomTask) each.setup.task = request.world.task;

  EvolveRequest wanted = requestOf(stored, modelFor(setups.front().setup));
  wanted.fitness = fitness;
  SearchPlan plan(setups, wanted);
  const Stored before = plan.toStore();
  refuseChange("fitness_goal", stored, before);
  if (hasCustomTask) refuseChange("task", stored, before);
  if (stored.contains("task_arguments")) refuseChange("task_arguments", stored, before);

  if (request.method && !equalsIgnoringCase(*request.method, *wanted.method))
    refuseChange("method", before, {{"method", *request.method}});
  wanted.world = wanted.world.overriddenBy(request.world);
  if (request.seed) wanted.seed = request.seed;
  if (request.islands) wanted.islands = request.islands;
  if (!request.ancestors.empty()) wanted.ancestors = request.ancestors;

  // A store of version 1 has only the first scenario, and no expectations.
  const bool hasWholeWorld = stored.contains("scenarios");
  const SearchPlan asked(changedSetups(setups, request), wanted);
  if (!hasWholeWorld && (asked.worlds_.size() > 1 || asked.criteria().firstWorld().goal.expectations))
    throw Error(
        "this run is from 0.1.0, so it knows nothing of this world's expectations or further scenarios",
        "resume it without the world, or start a new run with its champion as `--from`");
  const Stored after = asked.toStore();
  refuseChange("ancestors", before, after);
  for (const auto& [name, value] : after)
    if (name != "world") refuseChange(name, before, after);
  if (hasWholeWorld) refuseChange("world", before, after);  // It holds the others again, so it comes last.
  return plan;
}

std::vector<SearchPlan::NamedSetup> SearchPlan::changedSetups(const std::vector<NamedSetup>& stored,
                                                              const EvolveRequest& request) {
  std::vector<NamedSetup> changed;
  if (request.worldFile) changed = setupsOf(*request.worldFile, request.scenario);
  if (!request.worldFile)
    for (const NamedSetup& each : stored) changed.push_back({each.scenario});
  for (NamedSetup& each : changed) {
    const auto same = std::ranges::find(stored, each.scenario, &NamedSetup::scenario);
    Setup base = (same == stored.end() ? stored.front() : *same).setup;
    if (request.world.task || each.setup.task)
      base.sensors = base.actuators = std::nullopt;  // The task decides them.
    // A task that is named again takes the form that it took for the new run. One of 0.1.0 has no episodes.
    base.isForSearch = base.episodes || base.data.seed;
    each.setup = base.overriddenBy(each.setup);
  }
  return changed;
}

Stored SearchPlan::toStore() const {
  Stored stored{{"method", std::string(method_->name)},
                {"seed", fmt::to_string(problem_->seed)},
                {"islands", fmt::to_string(islands_)},
                {"scenarios", fmt::to_string(worlds_.size())},
                {"world", toToml(worlds_, false)}};
  for (size_t index = 0; const ir::Genome& ancestor : problem_->ancestors)
    stored[nameOfAncestor(index++)] = print(ancestor);
  if (problem_->ancestors.size() > 1) stored["ancestors"] = fmt::to_string(problem_->ancestors.size());
  if (fitness_) stored["fitness"] = "a program's own";
  if (fitness_ && fitness_->goal) stored["fitness_goal"] = fmt::to_string(*fitness_->goal);
  if (customTaskArguments_) stored["task_arguments"] = *customTaskArguments_;
  for (const std::vector<Assignment>& list : {problem_->settings, model_->partsOf(firstWorld())})
    for (const Assignment& setting : list) stored[setting.name] = setting.value;
  return stored;
}

// No file can hold a program's own task or fitness, so `neurula test` could not check its rule.
std::string SearchPlan::championsWorld() const { return toToml(worlds_, !customTaskArguments_ && !fitness_); }

void requireReadable(const std::string& world) {
  constexpr size_t kRoomForRule = 1 << 10;
  if (world.size() + kRoomForRule > kDataLimitInMiB << 20)
    throw Error(fmt::format("this world, with its rows inside, is over the limit of {} MiB", kDataLimitInMiB),
                "use fewer rows or columns, or round the numbers");
}

}  // namespace neurula
