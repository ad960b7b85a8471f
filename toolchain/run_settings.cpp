#include "toolchain/run_settings.hpp"

#include "compiler/check/checker.hpp"
#include "evolve/embryo/settings.hpp"
#include "runtime/embryo/world.hpp"
#include "runtime/world/world_file.hpp"

namespace neurula {
namespace {

using Stored = evolve::Store::Settings;

std::unique_ptr<RunSettings> settle(const Setup& base, const EvolveRequest& request) {
  return embryo::isFor(base.overriddenBy(request.world)) ? settleEmbryoRun(base, request)
                                                         : settleLatticeRun(base, request);
}

/// The request that would start the stored run, apart from its world.
EvolveRequest requestOf(const Stored& stored) {
  EvolveRequest request;
  request.method =
      static_cast<evolve::Method>(parseChoice({"method", stored.at("method")}, evolve::kMethodNames));
  parseValue({"islands", stored.at("islands")}, {1, 1e9}, request.islands.emplace());
  request.seed = parseNumber<uint64_t>(stored.at("seed"));
  if (stored.contains("from"))
    request.ancestor = check(std::make_shared<Source>("from", stored.at("from"))).genome;
  for (const auto& [name, value] : stored)
    if (evolve::LatticeSettings::table().has(name) || evolve::EmbryoSettings::table().has(name))
      request.world.settings.push_back({name, value});
  return request;
}

void refuseChanges(const Stored& before, const Stored& after) {
  for (const auto& [name, value] : after) {
    const auto old = before.find(name);
    if (name == "world" || (old != before.end() && old->second == value)) continue;
    const bool fitsOnLine = old != before.end() && (old->second + value).find('\n') == std::string::npos;
    throw Error(fitsOnLine ? fmt::format("this run has `{}` = {}, so it cannot go on with {}", name,
                                         old->second, value)
                           : fmt::format("this run has another `{}`, so it cannot go on with this one", name),
                "leave that out, or start a new run");
  }
}

}  // namespace

std::unique_ptr<RunSettings> RunSettings::from(const EvolveRequest& request) {
  std::unique_ptr<RunSettings> settings = settle({}, request);
  settings->validate();
  return settings;
}

std::unique_ptr<RunSettings> RunSettings::from(const Stored& stored, const EvolveRequest& request) {
  for (const char* name : {"method", "islands", "seed", "world", "task"})
    if (!stored.contains(name)) throw Error(fmt::format("the run's settings lack `{}`", name));
  Setup world = WorldFile::parse(std::make_shared<Source>("the run's world", stored.at("world"))).base;
  const bool hasCustomTask = !world.task;
  if (hasCustomTask) world.task = request.world.task;
  if (!world.task)
    throw Error("this run's task is a program's own",
                "resume it from that program, and give it the task again");
  EvolveRequest wanted = requestOf(stored);
  std::unique_ptr<RunSettings> settings = settle(world, wanted);
  if (hasCustomTask) refuseChanges(stored, settings->toStore());

  if (request.world.task) world.sensors = world.actuators = std::nullopt;
  wanted.world = wanted.world.overriddenBy(request.world);
  if (request.method) wanted.method = request.method;
  if (request.seed) wanted.seed = request.seed;
  if (request.islands) wanted.islands = request.islands;
  if (request.ancestor) wanted.ancestor = request.ancestor;
  refuseChanges(settings->toStore(), settle(world, wanted)->toStore());
  return settings;
}

}  // namespace neurula
