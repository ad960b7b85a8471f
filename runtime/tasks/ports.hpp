#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/ir/operand.hpp"
#include "runtime/tissue/segmentation.hpp"
#include "support/error.hpp"

namespace neurula {

/// The other columns of schedules and traces, whose names no sensor or actuator may have.
inline constexpr std::array<const char*, 5> kReservedPortNames{"step", "steps", "reward", "neurons",
                                                               "synapses"};

/// The names of a world's sensors and actuators, one for each cell. One in an array has the array's name and
/// its segment, as in `spt0[3]`.
struct Ports {
  std::vector<std::string> sensorNames;
  std::vector<std::string> actuatorNames;

  /// The sensor or actuator of one of these kinds that has the name, in any letter case. The result's index
  /// counts cells, so it is their type only where there are no arrays. Throws `Error` at `origin` where there
  /// is none.
  ir::Operand port(std::string_view name, ir::KindSet kinds, const Origin& origin) const;
  /// The names of the types, which for an array is its name without a segment.
  Ports types() const;
};

/// `spt0`, `spt1`, ...
std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count);
/// The names of the cells that have these types.
std::vector<std::string> cellNames(const std::vector<std::string>& typeNames, ir::Kind kind,
                                   Segmentation segmentation);
/// `spt0[0]`, `spt0[1]`, ... for so many cells, or `spt0`, `spt1`, ... where they are in no array.
std::vector<std::string> defaultCellNames(ir::Kind kind, uint32_t cells, Segmentation segmentation);

/// A cell's name in its two parts.
struct CellName {
  std::string_view type;
  std::optional<uint32_t> segment;

  /// A name that does not end with a number in brackets is all type.
  static CellName parse(std::string_view name);
};

}  // namespace neurula
