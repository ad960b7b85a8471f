#include "toolchain/search/recipe.hpp"

#include <algorithm>

#include "runtime/tasks/built_in_tasks.hpp"
#include "toolchain/models/models.hpp"

namespace neurula {
namespace {

using evolve::StoredSettings;

/// A text as one word of a POSIX shell.
std::string shellWord(std::string_view text) {
  const auto isPlain = [](char c) {
    return continuesName(c) || std::string_view("-+=.,/").find(c) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, isPlain)) return std::string(text);
  std::string quoted = "'";
  for (const char c : text) quoted += c == '\'' ? "'\\''" : std::string_view(&c, 1);
  return quoted + '\'';
}

/// The run's values for those of the `defaults` from which they differ.
std::vector<Assignment> changesFrom(std::span<const Assignment> defaults, const StoredSettings& stored) {
  std::vector<Assignment> changes;
  for (const Assignment& setting : defaults)
    if (const auto found = stored.find(setting.name); found != stored.end() && found->second != setting.value)
      changes.push_back({found->first, found->second});
  return changes;
}

std::string flagsFor(std::span<const Assignment> settings) {
  std::string flags;
  for (const Assignment& setting : settings)
    flags += " --set " + shellWord(fmt::format("{}={}", setting.name, setting.value));
  return flags;
}

/// The built-in task that a run seems to have, or an empty name. A gate is stored as its truth table.
std::string builtInNameOf(const StoredSettings& stored) {
  const Setup setup =
      parseWorldFile(std::make_shared<Source>("the run's world", stored.at("world"))).setupFor("");
  if (setup.task && !setup.task->name.empty()) return setup.task->name;
  for (const std::string& name : builtInTaskNames())
    if (const auto task = makeBuiltInTask(name); task && task->toToml() == stored.at("task")) return name;
  return {};
}

/// The name of a built-in task with any `--set` flags, where those give exactly the run's world.
std::optional<std::string> asBuiltInTask(const SearchPlan& plan, const StoredSettings& stored) {
  const std::string name = builtInNameOf(stored);
  if (name.empty()) return std::nullopt;
  EvolveRequest request{.seed = parseNumber<uint64_t>(stored.at("seed"))};
  request.world.task = TaskSource{.name = name};
  try {
    std::vector<Assignment> defaults =
        plan.model().partsOf(SearchPlan::forNewRun(request).criteria().firstWorld());
    const std::vector<std::string> names = plan.model().settingNames();
    std::erase_if(defaults,
                  [&](const Assignment& part) { return std::ranges::count(names, part.name) == 0; });
    request.world.settings = changesFrom(defaults, stored);
    if (SearchPlan::forNewRun(request).toStore().at("world") != stored.at("world")) return std::nullopt;
  } catch (const Error&) {
    return std::nullopt;  // The task needs more than its name and settings.
  }
  return shellWord(name) + flagsFor(request.world.settings);
}

/// What names the task in the command, or nothing. It adds any file that this needs to the recipe.
std::optional<std::string> taskArgument(const SearchPlan& plan, const StoredSettings& stored,
                                        const Path& championsWorld, page::SearchStory::Recipe& recipe) {
  constexpr size_t kLargestWorld = size_t{1} << 20;
  // The task or the fitness may be a program's own.
  if (stored.contains("task_arguments") || stored.contains("fitness")) return std::nullopt;
  const std::string& world = stored.at("world");
  const bool hasData = plan.criteria().firstWorld().goal.isDataSet;
  if (auto builtIn = hasData ? std::nullopt : asBuiltInTask(plan, stored)) return builtIn;
  if (plan.championsWorld() == world)
    return shellWord(
        (championsWorld.string().starts_with('-') ? "." / championsWorld : championsWorld).string());
  // A page may be passed around, so it never carries the rows of a user's data set.
  if (hasData || world.size() > kLargestWorld) return std::nullopt;
  recipe.files["world.toml"] = world;
  return "world.toml";
}

}  // namespace

page::SearchStory::Recipe recipeFor(const SearchPlan& plan, uint64_t maxLives, const Path& championsWorld) {
  constexpr size_t kLongestSetting = 80;
  const StoredSettings stored = plan.toStore();
  page::SearchStory::Recipe recipe;
  for (const auto& [name, value] : stored)
    if (!value.empty() && value.size() <= kLongestSetting && name != "world" && !name.starts_with("from"))
      recipe.settings[name] = value;

  if (stored.contains("ancestors")) return recipe;  // A page has no room for a whole population.
  const std::optional<std::string> task = taskArgument(plan, stored, championsWorld, recipe);
  if (!task) return recipe;
  const evolve::Method& method =
      *std::ranges::find(plan.model().methods(), stored.at("method"), &evolve::Method::name);
  recipe.command = fmt::format("neurula evolve {} --method {}{} --seed {} --islands {} --max-lives {}", *task,
                               method.name, flagsFor(changesFrom(method.settle({}), stored)),
                               stored.at("seed"), plan.islands(), maxLives);
  if (const auto ancestor = stored.find("from"); ancestor != stored.end()) {
    recipe.files["start.genome"] = ancestor->second;
    recipe.command += " --from start.genome";
  }
  recipe.command += " --out again";
  return recipe;
}

}  // namespace neurula
