#pragma once

#include "support/settings.hpp"

namespace neurula::evolve {

/// docs/evolution.md explains each.
struct LatticeSettings {
  uint32_t population = 32;
  uint32_t maxGenes = 64;
  uint32_t brood = 256;
  uint32_t longestEpoch = 2048;

  // The default method:
  uint32_t neuronCap = 12;
  uint32_t restartAfter = 2048;
  float tolerance = 0.05F;
  float idiomRate = 0.6F;
  bool skipSeen = true;
  bool skipSilent = true;
  bool pruneDead = true;
  uint32_t notation = 0;  ///< A `Notation`.
  bool tuning = true;
  bool adaptWeights = true;

  // The paper's:
  float elite = 0.1F;
  float harshness = 3;
  float randomRate = 0.1F;
  float recombinationRate = 0.5F;
  float mutateRandom = 0;
  float mutateCopy = 0.95F;
  float mutateRecombination = 0.5F;
  float cuts = 1;
  float pointRate = 0.04F;
  float insertionRate = 0.2F;
  float deletionRate = 0.2F;
  float doublingRate = 0.1F;
  uint32_t randomGenes = 12;

  /// Those that each method heeds.
  static SettingsTable<LatticeSettings> lexicaseTable();
  static SettingsTable<LatticeSettings> paperTable();
};

}  // namespace neurula::evolve
