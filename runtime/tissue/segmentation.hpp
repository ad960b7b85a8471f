#pragma once

#include <compare>
#include <cstdint>

#include "compiler/ir/operand.hpp"

namespace neurula {

/// How a tissue's sensors and actuators are grouped. In a segmented tissue each type is an *array*, with one
/// cell in each segment, and the cells are numbered array by array. In any other, each cell has its own type.
struct Segmentation {
  static constexpr uint32_t kRowsInSegment = 5;
  static constexpr uint32_t kNeuronColumns = 3;
  /// As many as the tallest tissue has room for.
  static constexpr uint32_t kMostSegments = 819;

  uint32_t segments = 0;  ///< 0 where the tissue is not segmented.
  /// Whether there is one actuator, in the last segment, in place of arrays of them.
  bool hasLoneActuator = false;

  /// Whether the sensors, or the actuators, stand in arrays.
  bool hasArrays(ir::Kind kind) const {
    return segments > 0 && (kind == ir::Kind::SensorType || !hasLoneActuator);
  }
  /// How many sensors, or actuators, share one type.
  uint32_t cellsInType(ir::Kind kind) const { return hasArrays(kind) ? segments : 1; }

  friend auto operator<=>(const Segmentation&, const Segmentation&) = default;
};

}  // namespace neurula
