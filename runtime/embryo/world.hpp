#pragma once

#include "runtime/world/world.hpp"

namespace neurula::embryo {

/// docs/embryo.md explains each.
struct Settings {
  enum Cost : uint8_t { kCrossEntropy, kSumSquared };

  float dendriteDistance = 8;
  uint32_t cost = kCrossEntropy;
  bool softTargets = false;
  uint32_t epochs = 100;
  uint32_t growthSteps = 28;

  static SettingsTable<Settings> table();
};

/// Everything that an embryo's life depends on, besides its genome and seed.
struct World {
  static constexpr std::string_view kBuiltInTask = "what-where";

  Size inputArray{5, 5};
  std::vector<Size> outputArrays{{3, 3}, {3, 3}};
  Settings settings;
  Rows patterns;  ///< Each array's cells are in it row after row.
  Path taskFile;  ///< Where those were read from, if anywhere.
  bool hasOwnPatterns = false;

  uint32_t inputs() const { return patterns.sensors; }
  uint32_t outputs() const { return patterns.actuators; }
  ir::Periphery periphery() const { return {1, static_cast<uint32_t>(outputArrays.size())}; }
  /// Which array an output is in.
  uint32_t arrayOf(uint32_t output) const;
};

/// Whether a setup can only be an embryo's.
bool isFor(const Setup& setup);

/// Throws `Error` where the setup has what only the lattice model knows, or its parts do not fit together.
World resolve(const Setup& setup);

/// A world file that gives this world, and needs no other file.
std::string toToml(const World& world);

}  // namespace neurula::embryo
