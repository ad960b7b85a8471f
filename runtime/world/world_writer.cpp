#include "runtime/world/world_writer.hpp"

#include <toml++/toml.h>

#include <sstream>

#include "runtime/tables/toml_text.hpp"
#include "runtime/world/world_file.hpp"

namespace neurula {
namespace {

std::string toToml(const Expectation& expectation, const std::string& scenario) {
  std::string toml = "\n[[expect]]\n";
  if (!expectation.name.empty()) toml += fmt::format("name = {}\n", tomlString(expectation.name));
  if (!scenario.empty()) toml += fmt::format("scenario = {}\n", tomlString(scenario));
  if (expectation.meanReturn) toml += fmt::format("mean_return = {:#}\n", *expectation.meanReturn);
  std::vector<std::string> claims;
  for (const Claim& claim : expectation.claims) claims.push_back(tomlString(claim.text));
  if (claims.size() == 1) toml += fmt::format("that = {}\n", claims.front());
  if (claims.size() > 1) toml += fmt::format("that = [{}]\n", fmt::join(claims, ", "));
  toml += fmt::format("seeds = {}\n", expectation.seeds);
  return claims.empty() ? toml : toml + fmt::format("share = {}\n", expectation.share);
}

std::string versionLine() { return fmt::format("version = {}\n", WorldFile::kVersion); }

}  // namespace

std::string toToml(const World& world) { return versionLine() + world.toToml(""); }

std::string toToml(std::span<const NamedWorld> worlds, bool statesRule) {
  std::string tables, expectations;
  for (const auto& [name, world] : worlds) {
    const std::string scenario = worlds.size() > 1 ? name : "";
    if (!scenario.empty()) tables += fmt::format("\n[[scenario]]\nname = {}\n", tomlString(scenario));
    tables += world->toToml(scenario.empty() ? "" : "scenario.");
    if (world->goal.expectations) {
      for (const Expectation& each : *world->goal.expectations) expectations += toToml(each, scenario);
    } else if (const std::optional<Expectation> rule = world->goal.rule(); rule && statesRule) {
      expectations += toToml(*rule, scenario);
    }
  }
  return versionLine() + tables + expectations;
}

std::string withoutKeys(std::string_view toml,
                        std::span<const std::pair<std::string_view, std::string_view>> keys) {
  toml::table root = toml::parse(toml);
  for (const auto& [table, key] : keys)
    if (toml::table* section = root.get_as<toml::table>(table)) section->erase(key);
  std::ostringstream text;
  text << toml::toml_formatter(root);
  return text.str();
}

}  // namespace neurula
