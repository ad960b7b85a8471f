#include "evolve/embryo/settings.hpp"

#include <array>

#include "evolve/method.hpp"

namespace neurula::evolve {

namespace {

using S = EmbryoSettings;

/// The paper's own, then those that both methods have, and then the direct control's own.
constexpr auto kSettings = std::to_array<Setting<S>>({
    {"genes", &S::genes, {1, 1000}},
    {"mutation_rate", &S::mutationRate},
    {"population", &S::population, {2, 1000}},
    {"trials", &S::trials, {1, 100}},
    {"migrate_every", &S::migrateEvery, {1, 100'000}},
    {"stop_when_solved", &S::stopWhenSolved},
    {"direct_mutation_rate", &S::directMutationRate},
});

constexpr size_t kFirstShared = rowOf(kSettings, "population");
constexpr size_t kFirstOfDirect = rowOf(kSettings, "direct_mutation_rate");

}  // namespace

SettingsTable<S> EmbryoSettings::paperTable() {
  return SettingsTable<S>(std::span(kSettings).first(kFirstOfDirect));
}

SettingsTable<S> EmbryoSettings::directTable() {
  return SettingsTable<S>(std::span(kSettings).subspan(kFirstShared));
}

}  // namespace neurula::evolve
