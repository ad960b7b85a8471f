#include "toolchain/run_settings.hpp"

#include "compiler/check/checker.hpp"
#include "runtime/world/world_file.hpp"

namespace neurula {
namespace {

using evolve::LatticeSettings;
using evolve::Method;

constexpr const char* kWorldKey = "world";

RunSettings applied(RunSettings settings, const Setup& base, const EvolveRequest& request) {
  evolve::LatticeProblem& problem = settings.problem;
  Setup changes = request.world;
  changes.settings.clear();
  for (const Assignment& assignment : request.world.settings) {
    if (LatticeSettings::table().has(assignment.name)) {
      LatticeSettings::table().assign(problem.settings, assignment);
    } else if (Chemistry::table().has(assignment.name)) {
      changes.settings.push_back(assignment);
    } else {
      std::vector<std::string> known = LatticeSettings::table().names();
      std::ranges::copy(Chemistry::table().names(), std::back_inserter(known));
      throw SettingsTable<Chemistry>::unknown(assignment, known);
    }
  }
  problem.method = request.method.value_or(problem.method);
  problem.seed = request.seed.value_or(problem.seed);
  settings.islands = request.islands.value_or(settings.islands);
  if (request.ancestor) problem.ancestor = request.ancestor;
  const ir::Periphery named = problem.ancestor ? namedPeriphery(*problem.ancestor) : ir::Periphery();
  problem.world = std::make_shared<World>(resolve(base.overriddenBy(changes), named));
  return settings;
}

void requireSomethingToSolve(const evolve::LatticeProblem& problem) {
  const World& world = *problem.world;
  if (!world.task)
    throw Error("there is no task to evolve for",
                "name a built-in task or a world that has one, or give `--table` or `--schedule`");
  Nursery nursery{Venue(problem.world)};
  if (nursery.live(Executable({}, *makeEngine(EngineKind::Interpreter), world, 1), 0).scoredSteps == 0)
    throw Error("no step of this task is scored, so there is nothing to select for",
                "give it expected outputs, within its `steps`");

  if (!problem.ancestor) return;
  for (const ir::Item item : problem.ancestor->items())
    if (!world.tissue.periphery().has(item.operand))
      throw Error(fmt::format("the genome to start from names `{}`, and the task has no such cell",
                              spell(item.operand)));
}

}  // namespace

RunSettings RunSettings::from(const EvolveRequest& request) {
  RunSettings settings = applied({}, {}, request);
  requireSomethingToSolve(settings.problem);
  return settings;
}

RunSettings RunSettings::from(const evolve::Store::Settings& stored, const EvolveRequest& request) {
  RunSettings settings;
  evolve::LatticeProblem& problem = settings.problem;
  problem.method = stored.at("method") == "paper" ? Method::Paper : Method::Lexicase;
  parseValue({"islands", stored.at("islands")}, {1, 1e9}, settings.islands);
  problem.seed = parseNumber<uint64_t>(stored.at("seed")).value_or(0);
  if (stored.contains("from"))
    problem.ancestor = check(std::make_shared<Source>("from", stored.at("from"))).genome;
  for (const auto& [name, value] : stored)
    if (LatticeSettings::table().has(name)) LatticeSettings::table().assign(problem.settings, {name, value});

  Setup world = WorldFile::parse(std::make_shared<Source>("the run's world", stored.at(kWorldKey)), {}).base;
  settings = applied(settings, world, {});
  const evolve::Store::Settings asStored = settings.toStore();
  if (request.world.task) world.sensors = world.actuators = std::nullopt;
  for (const auto& [name, value] : applied(settings, world, request).toStore()) {
    const auto before = asStored.find(name);
    if (name == kWorldKey || (before != asStored.end() && before->second == value)) continue;
    const bool fitsOnLine =
        before != asStored.end() && (before->second + value).find('\n') == std::string::npos;
    throw Error(fitsOnLine ? fmt::format("this run has `{}` = {}, so it cannot go on with {}", name,
                                         before->second, value)
                           : fmt::format("this run has another `{}`, so it cannot go on with this one", name),
                "leave that out, or start a new run with `--from` and its best genome");
  }
  return settings;
}

evolve::Store::Settings RunSettings::toStore() const {
  const World& world = *problem.world;
  evolve::Store::Settings stored{
      {"method", problem.method == Method::Paper ? "paper" : "lexicase"},
      {"seed", fmt::to_string(problem.seed)},
      {"islands", fmt::to_string(islands)},
      {kWorldKey, toToml(world)},
      // The world's parts again, for people to query, and so that a change to one can be refused by name.
      {"size", fmt::format("{}x{}", world.tissue.size.width, world.tissue.size.height)},
      {"task_steps", fmt::to_string(world.steps)},
      {"task", world.task->toToml()},
      {"injuries", toToml(world.tissue.injuries)},
  };
  if (problem.ancestor) stored["from"] = print(*problem.ancestor);
  for (const auto& values : {LatticeSettings::table().valuesOf(problem.settings),
                             Chemistry::table().valuesOf(world.tissue.chemistry)})
    for (const Assignment& setting : values) stored[setting.name] = setting.value;
  return stored;
}

}  // namespace neurula
