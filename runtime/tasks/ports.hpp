#pragma once

#include <array>
#include <string>
#include <vector>

#include "compiler/ir/operand.hpp"
#include "support/error.hpp"

namespace neurula {

/// The other columns of schedules and traces, whose names no sensor or actuator may have.
inline constexpr std::array<const char*, 5> kReservedPortNames{"step", "steps", "reward", "neurons",
                                                               "synapses"};

/// The names of a world's sensors and actuators, one for each.
struct Ports {
  std::vector<std::string> sensorNames;
  std::vector<std::string> actuatorNames;

  /// The type of the sensor or actuator of one of these kinds that has the name, in any letter case. Throws
  /// `Error` at `origin` where there is none.
  ir::Operand port(std::string_view name, ir::KindSet kinds, const Origin& origin) const;
};

/// `spt0`, `spt1`, ...
std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count);

}  // namespace neurula
