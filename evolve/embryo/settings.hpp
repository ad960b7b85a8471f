#pragma once

#include "support/settings.hpp"

namespace neurula::evolve {

/// docs/embryo.md explains each.
struct EmbryoSettings {
  uint32_t population = 25;
  uint32_t genes = 32;
  uint32_t trials = 3;
  uint32_t migrateEvery = 100;
  float mutationRate = 0.02F;
  float directMutationRate = 0.2F;
  bool stopWhenSolved = true;

  /// Those that each method heeds.
  static SettingsTable<EmbryoSettings> paperTable();
  static SettingsTable<EmbryoSettings> directTable();
};

}  // namespace neurula::evolve
