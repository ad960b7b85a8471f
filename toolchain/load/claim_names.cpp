#include "toolchain/load/claim_names.hpp"

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "compiler/check/checker.hpp"
#include "compiler/ir/facts.hpp"
#include "support/text.hpp"
#include "toolchain/load/loader.hpp"

namespace neurula {
namespace {

using Spellings = std::map<std::string, std::string>;

std::string lowered(std::string_view name) {
  std::string lower(name);
  std::ranges::transform(lower, lower.begin(), toLower);
  return lower;
}

/// In lower case, the names that claims can have without a genome, apart from those of substrates.
std::set<std::string> ownNamesOf(const WorldFile& file) {
  std::set<std::string> names{"neurons", "synapses"};
  const auto addPorts = [&](const Setup& setup) {
    for (const PortNames& ports : {setup.sensors, setup.actuators})
      if (ports) std::ranges::transform(*ports, std::inserter(names, names.end()), lowered);
  };
  addPorts(file.base);
  for (const Scenario& scenario : file.scenarios) addPorts(scenario.changes);
  return names;
}

void forEachCellName(const WorldFile& file,
                     const std::function<void(const Claim&, const std::string&)>& visit) {
  for (const Expectation& expectation : file.expectations)
    for (const Claim& claim : expectation.claims)
      for (const Claim::Side& side : claim.sides)
        if (side.measure != Claim::Measure::OfModel)
          for (const std::string& name : side.names) visit(claim, name);
}

/// Each argument of a claim's measures, with its offset in a text that spells the claim, from the last to
/// the first.
std::vector<std::pair<std::string, size_t>> argumentsIn(std::string_view text, const Claim& claim) {
  std::vector<std::pair<std::string, size_t>> arguments;
  size_t at = 0;
  for (const Claim::Side& side : claim.sides) {
    if (side.measure == Claim::Measure::OfModel || side.names.empty()) continue;
    at = text.find('(', at);
    for (const std::string& name : side.names) {
      at = text.find(name, at);
      if (at != std::string_view::npos) arguments.emplace(arguments.begin(), name, at);
      at = text.find_first_of(",)", at);
    }
  }
  return arguments;
}

/// The cell types that a genome's `let` names stand for in a world's claims.
Spellings spellingsOf(const Module& genome, const WorldFile& file) {
  const std::set<std::string> own = ownNamesOf(file);
  Spellings spellings;
  for (const Module::Name& name : genome.names)
    if (name.value && name.value->is(ir::kCellTypes) && !own.contains(lowered(name.text())))
      spellings.try_emplace(std::string(name.text()), spell(*name.value));
  return spellings;
}

/// Its text changes too, since a search stores that, and has no genome to read it with.
void respell(Claim& claim, const Spellings& spellings) {
  for (const auto& [name, at] : argumentsIn(claim.text, claim))
    if (const auto found = spellings.find(name); found != spellings.end())
      claim.text.replace(at, name.size(), found->second);
  for (Claim::Side& side : claim.sides)
    for (std::string& name : side.names)
      if (side.measure != Claim::Measure::OfModel && spellings.contains(name)) name = spellings.at(name);
}

std::vector<Expectation> respelled(std::vector<Expectation> expectations, const Spellings& spellings) {
  for (Expectation& expectation : expectations)
    for (Claim& claim : expectation.claims) respell(claim, spellings);
  return expectations;
}

}  // namespace

std::vector<std::string> possibleLetNames(const WorldFile& file) {
  const std::set<std::string> own = ownNamesOf(file);
  std::vector<std::string> found;
  forEachCellName(file, [&](const Claim& /*claim*/, const std::string& name) {
    if (!ir::parseSubstrate(name) && !own.contains(lowered(name))) found.push_back(name);
  });
  return found;
}

bool isOwnName(const WorldFile& file, std::string_view name) {
  return ownNamesOf(file).contains(lowered(name));
}

std::vector<Origin> usesOfLetName(const Module& genome, const WorldFile& file, const std::string& name) {
  std::vector<Origin> uses;
  if (!spellingsOf(genome, file).contains(name)) return uses;
  for (const Expectation& expectation : file.expectations) {
    for (const Claim& claim : expectation.claims) {
      const Span whole = claim.origin.span;
      for (const auto& [argument, at] : argumentsIn(claim.origin.source->text(whole), claim)) {
        const auto begin = static_cast<uint32_t>(whole.begin + at);
        if (argument == name)
          uses.push_back({claim.origin.source, {begin, static_cast<uint32_t>(begin + name.size())}});
      }
    }
  }
  return uses;
}

WorldFile withNamesOf(const Module& genome, WorldFile file) {
  const Spellings spellings = spellingsOf(genome, file);
  const auto respellIn = [&](Setup& setup) {
    if (setup.expectations)
      setup.expectations =
          std::make_shared<std::vector<Expectation>>(respelled(*setup.expectations, spellings));
  };
  file.expectations = respelled(std::move(file.expectations), spellings);
  respellIn(file.base);
  for (Scenario& scenario : file.scenarios) respellIn(scenario.changes);
  return file;
}

WorldFile withNamesOf(const Path& genome, WorldFile file) {
  if (std::error_code absent;
      possibleLetNames(file).empty() || !std::filesystem::is_regular_file(genome, absent))
    return file;
  const DiskFiles files;
  return withNamesOf(check(files.read(genome), &files), std::move(file));
}

std::vector<UnmadeType> findUnmadeTypes(const WorldFile& file, const ir::Genome& genome) {
  if (file.expectations.empty()) return {};
  const ir::Facts facts(genome);
  std::vector<UnmadeType> found;
  forEachCellName(file, [&](const Claim& claim, const std::string& name) {
    const std::optional<ir::SubstrateName> type = ir::parseSubstrate(name);
    if (type && !type->overLimit && type->substrate.is(ir::Kind::NeuronType) &&
        !facts.exists(type->substrate))
      found.push_back({claim.origin,
                       fmt::format("the genome never makes a cell of the type {}, so this count is always 0",
                                   quote(name))});
  });
  return found;
}

}  // namespace neurula
