#pragma once

#include <array>

#include "compiler/ir/kernel.hpp"
#include "support/settings.hpp"

namespace neurula {

/// The lattice model's settings. docs/model.md explains each.
struct Chemistry {
  float diffusion = 0.4F;
  float fieldDecay = 0;
  float emission = 0.1F;
  float proteinDecay = 0.5F;
  float activationDecay = 1;
  bool decayOnlyWhenIdle = false;
  float relaxation = 0.05F;
  float maxWeight = 100;
  float threshold = 1e-6F;
  bool rewardSensor = false;

  static SettingsTable<Chemistry> table();
  friend auto operator<=>(const Chemistry&, const Chemistry&) = default;
};

/// The rows through which every program's kernel knows of the settings.
std::array<ir::KernelCode::Constant, 3> constantsOf(const Chemistry& chemistry);

}  // namespace neurula
