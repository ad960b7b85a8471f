#include "runtime/tissue/chemistry.hpp"

#include <array>

#include "compiler/ir/primitives.hpp"
#include "compiler/ir/program.hpp"

namespace neurula {

SettingsTable<Chemistry> Chemistry::table() {
  static constexpr auto kSettings = std::to_array<Setting<Chemistry>>({
      {"diffusion", &Chemistry::diffusion, {0, 0.5F, true}},
      {"field_decay", &Chemistry::fieldDecay, {0, 0.5F}},
      {"emission", &Chemistry::emission},
      {"protein_decay", &Chemistry::proteinDecay},
      {"activation_decay", &Chemistry::activationDecay},
      {"decay_only_when_idle", &Chemistry::decayOnlyWhenIdle},
      {"relaxation", &Chemistry::relaxation},
      {"max_weight", &Chemistry::maxWeight, {1, 1e6F}},
      {"threshold", &Chemistry::threshold, {1e-12F, ir::kHighestThreshold}},
      {"reward_sensor", &Chemistry::rewardSensor},
  });
  return SettingsTable<Chemistry>(kSettings);
}

std::array<ir::KernelCode::Constant, 3> constantsOf(const Chemistry& chemistry) {
  const float activationKept = 1 - chemistry.activationDecay;
  return {{{ir::Program::kProteinKeptRow, 1 - chemistry.proteinDecay},
           {ir::Program::kRestingKeptRow, activationKept},
           {ir::Program::kStimulatedKeptRow, chemistry.decayOnlyWhenIdle ? 1 : activationKept}}};
}

}  // namespace neurula
