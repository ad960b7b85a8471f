#pragma once

#include "runtime/model/world.hpp"
#include "runtime/world/world_file.hpp"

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

/// A world of the embryo model: arrays of inputs and outputs, and the patterns that the network must learn.
struct World final : neurula::World {
  static constexpr std::string_view kBuiltInTask = "what-where";
  /// The places in `Outcome::measures`, and their names.
  enum Measure : uint8_t { kEpochs, kHid1, kHid2, kHid12 };
  static constexpr std::array<std::string_view, 4> kMeasureNames{"epochs", "pHid1", "pHid2", "pHid12"};

  Size inputArray{5, 5};
  std::vector<Size> outputArrays{{3, 3}, {3, 3}};
  Settings settings;
  Rows patterns;          ///< Each array's cells are in it row after row.
  std::string tableName;  ///< What messages call the user's patterns. Empty for the built-in ones.
  std::optional<float> givenTolerance;

  uint32_t inputs() const { return patterns.sensors; }
  uint32_t outputs() const { return patterns.actuators; }
  /// Which array an output is in.
  uint32_t arrayOf(uint32_t output) const;

  ir::Model model() const override { return ir::Model::Embryo; }
  ir::Periphery periphery() const override { return {1, static_cast<uint32_t>(outputArrays.size())}; }
  std::span<const std::string_view> measureNames() const override { return kMeasureNames; }
  double workInLife() const override;
  std::unique_ptr<const neurula::Executable> compile(const ir::Genome& genome, const Engine& engine,
                                                     uint64_t lives) const override;
  std::unique_ptr<neurula::Simulator> makeSimulator(const SimulatorOptions& options) const override;
  std::string toToml(std::string_view parent) const override;
  /// Fewer epochs are better, and fitness tells apart those that take as many.
  double merit(const Outcome& outcome) const override {
    return outcome.fitness - 1 - outcome.measures[kEpochs];
  }
  std::optional<ConstantBaseline> constantBaseline() const override;
  void requireSolvable() const override;
};

/// The `[embryo]` table of a world file.
ModelSyntax syntax();

/// Throws `Error` where the setup has what only the lattice model knows, or its parts do not fit together.
World resolve(const Setup& setup);

/// `world` must be an embryo's.
inline std::shared_ptr<const World> asEmbryo(const neurula::World& world) {
  return std::static_pointer_cast<const World>(world.shared_from_this());
}

}  // namespace neurula::embryo
