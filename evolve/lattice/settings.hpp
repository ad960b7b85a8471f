#pragma once

#include "evolve/diversity/measures.hpp"
#include "evolve/variation/operation_set.hpp"
#include "support/settings.hpp"

namespace neurula::evolve {

/// docs/evolution.md explains each.
struct LatticeSettings {
  uint32_t population = 32;
  uint32_t maxGenes = 64;
  uint32_t brood = 256;
  uint32_t longestEpoch = 2048;
  OperationSet operations;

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

  // Those of `map-elites` and `pareto`. Each has one of the first two, and the other stays empty.
  Measures measures;
  Measures cost;
  uint32_t maxElites = 1024;
  uint32_t eliteLives = 4;
  float lexicaseRate = 0.5F;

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

  bool seeksFront() const { return !cost.list.empty(); }
  /// The measures that elites are mapped by. There are none in a method without elites.
  const Measures& mapped() const { return seeksFront() ? cost : measures; }

  /// The settings that one method heeds, by name.
  struct Table {
    std::vector<std::string_view> names;
    std::vector<Assignment> defaults;  ///< Where the method's differ from those above.

    /// Each of them, with a value that reads back to the same bits.
    std::vector<Assignment> valuesOf(const LatticeSettings& settings) const;
  };
  static Table lexicaseTable();
  static Table paperTable();
  static Table mapElitesTable();
  static Table paretoTable();
};

/// The defaults, changed by assignments to the settings in `table`. Throws `Error` for a bad one.
LatticeSettings settingsFrom(const LatticeSettings::Table& table, std::span<const Assignment> assignments);

}  // namespace neurula::evolve
