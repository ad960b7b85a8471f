#include "evolve/lattice/settings.hpp"

#include <array>

#include "compiler/ir/genome.hpp"
#include "evolve/method.hpp"

namespace neurula::evolve {

namespace {

using S = LatticeSettings;

constexpr std::array<std::string_view, 2> kNotations{"full", "paper"};

/// The default method's, then those that the paper's method has too, the paper's own, and those for elites.
constexpr auto kSettings = std::to_array<Setting<S>>({
    {"neuron_cap", &S::neuronCap, {1, 1e7}},
    {"restart_after", &S::restartAfter, {1, 1e9}},
    {"tolerance", &S::tolerance},
    {"idiom_rate", &S::idiomRate},
    {"skip_seen", &S::skipSeen},
    {"skip_silent", &S::skipSilent},
    {"prune_dead", &S::pruneDead},
    {"notation", &S::notation, {}, kNotations},
    {"tuning", &S::tuning},
    {"adapt_weights", &S::adaptWeights},
    {"population", &S::population, {2, 10'000}},
    {"max_genes", &S::maxGenes, {2, ir::kMaxGenes}},
    {"brood", &S::brood, {1, 256}},
    {"longest_epoch", &S::longestEpoch, {16, 1e6}},
    {"elite", &S::elite},
    {"harshness", &S::harshness, {0, 100}},
    {"random_rate", &S::randomRate},
    {"recombination_rate", &S::recombinationRate},
    {"mutate_random", &S::mutateRandom},
    {"mutate_copy", &S::mutateCopy},
    {"mutate_recombination", &S::mutateRecombination},
    {"cuts", &S::cuts, {0, 100}},
    {"point_rate", &S::pointRate},
    {"insertion_rate", &S::insertionRate},
    {"deletion_rate", &S::deletionRate},
    {"doubling_rate", &S::doublingRate},
    {"random_genes", &S::randomGenes, {1, 1000}},
    {"max_elites", &S::maxElites, {1, 10'000}},
    {"elite_lives", &S::eliteLives, {1, 32}},
    {"lexicase_rate", &S::lexicaseRate},
});

constexpr size_t kFirstShared = rowOf(kSettings, "population");
constexpr size_t kFirstOfPaper = rowOf(kSettings, "elite");
constexpr size_t kFirstOfElites = rowOf(kSettings, "max_elites");

/// A setting whose value has a syntax of its own.
struct TextSetting {
  std::string_view name;
  void (*assign)(S&, const Assignment&);
  std::string (*valueOf)(const S&);
};

template <class Value, Value S::* member>
constexpr TextSetting textSetting(std::string_view name) {
  return {name,
          [](S& settings, const Assignment& assignment) { settings.*member = Value::parse(assignment); },
          [](const S& settings) { return (settings.*member).text(); }};
}

constexpr std::array kTextSettings{
    textSetting<OperationSet, &S::operations>("operations"),
    textSetting<Measures, &S::measures>("measures"),
    textSetting<Measures, &S::cost>("cost"),
};

S::Table tableOf(std::span<const Setting<S>> rows, std::vector<std::string_view> others) {
  for (const Setting<S>& row : rows) others.push_back(row.name);
  return {std::move(others)};
}

S::Table tableForElites(std::string_view nameOfMeasures, std::string_view usualMeasures) {
  S::Table table = tableOf(
      std::span(kSettings).subspan(kFirstOfElites),
      {nameOfMeasures, "operations", "neuron_cap", "tolerance", "idiom_rate", "notation", "tuning",
       "adapt_weights", "skip_seen", "skip_silent", "prune_dead", "max_genes", "brood", "longest_epoch"});
  table.defaults.push_back({std::string(nameOfMeasures), std::string(usualMeasures)});
  return table;
}

}  // namespace

std::vector<Assignment> LatticeSettings::Table::valuesOf(const S& settings) const {
  std::vector<Assignment> values = SettingsTable<S>(kSettings).valuesOf(settings);
  for (const TextSetting& setting : kTextSettings)
    values.push_back({std::string(setting.name), setting.valueOf(settings)});
  std::erase_if(values, [&](const Assignment& value) { return std::ranges::count(names, value.name) == 0; });
  return values;
}

S::Table LatticeSettings::lexicaseTable() {
  return tableOf(std::span(kSettings).first(kFirstOfPaper), {"operations"});
}

S::Table LatticeSettings::paperTable() {
  return tableOf(std::span(kSettings).subspan(kFirstShared, kFirstOfElites - kFirstShared), {"operations"});
}

S::Table LatticeSettings::mapElitesTable() { return tableForElites("measures", "neurons,synapses"); }

S::Table LatticeSettings::paretoTable() { return tableForElites("cost", "genes"); }

LatticeSettings settingsFrom(const S::Table& table, std::span<const Assignment> assignments) {
  std::vector<Assignment> all = table.defaults;
  all.insert(all.end(), assignments.begin(), assignments.end());
  S settings;
  for (const Assignment& assignment : all) {
    const auto isItsName = [&](std::string_view name) { return equalsIgnoringCase(name, assignment.name); };
    if (std::ranges::none_of(table.names, isItsName))
      throw SettingsTable<S>::unknown(assignment,
                                      std::vector<std::string>(table.names.begin(), table.names.end()));
    if (const auto* text = std::ranges::find_if(kTextSettings, isItsName, &TextSetting::name);
        text != kTextSettings.end()) {
      text->assign(settings, assignment);
    } else {
      SettingsTable<S>(kSettings).assign(settings, assignment);
    }
  }
  if (settings.cost.list.size() > 1)
    throw Error("`cost` names more than one measure", "name one, or map them all with `--method map-elites`");
  return settings;
}

}  // namespace neurula::evolve
