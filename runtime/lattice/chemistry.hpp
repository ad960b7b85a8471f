#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "support/error.hpp"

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

  friend auto operator<=>(const Chemistry&, const Chemistry&) = default;
};

/// `name=value`, from a flag or a world file.
struct Assignment {
  std::string name;
  std::string value;
  Origin origin;

  static Assignment parse(std::string_view text);
};

/// Throws `Error` for an unknown name or a value out of its range.
void assign(Chemistry& chemistry, const Assignment& assignment);

/// The assignments that turn the default chemistry into this one.
std::vector<Assignment> changesFromDefault(const Chemistry& chemistry);

}  // namespace neurula
