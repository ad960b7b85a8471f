#include "evolve/embryo/settings.hpp"

#include <array>

namespace neurula::evolve {

SettingsTable<EmbryoSettings> EmbryoSettings::table() {
  using S = EmbryoSettings;
  static constexpr auto kSettings = std::to_array<Setting<S>>({
      {"population", &S::population, {2, 1000}},
      {"genes", &S::genes, {1, 1000}},
      {"trials", &S::trials, {1, 100}},
      {"migrate_every", &S::migrateEvery, {1, 100'000}},
      {"mutation_rate", &S::mutationRate},
      {"direct_mutation_rate", &S::directMutationRate},
      {"stop_when_solved", &S::stopWhenSolved},
  });
  return SettingsTable<S>(kSettings);
}

}  // namespace neurula::evolve
