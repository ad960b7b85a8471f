#include "evolve/lattice/settings.hpp"

#include <array>

#include "compiler/ir/genome.hpp"
#include "evolve/method.hpp"

namespace neurula::evolve {

namespace {

using S = LatticeSettings;

constexpr std::array<std::string_view, 2> kNotations{"full", "paper"};

/// The default method's own, then those that both have, and then the paper's own.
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
});

constexpr size_t kFirstShared = rowOf(kSettings, "population");
constexpr size_t kFirstOfPaper = rowOf(kSettings, "elite");

}  // namespace

SettingsTable<S> LatticeSettings::lexicaseTable() {
  return SettingsTable<S>(std::span(kSettings).first(kFirstOfPaper));
}

SettingsTable<S> LatticeSettings::paperTable() {
  return SettingsTable<S>(std::span(kSettings).subspan(kFirstShared));
}

}  // namespace neurula::evolve
