#pragma once

#include "python/core/bindings.hpp"

namespace neurula::python {

/// Converts between the values of one of Gymnasium's spaces and an organism's levels. Its functions need the
/// GIL. `neurula/_spaces.py` recognises a space, and makes one of these for it.
class Space {
 public:
  virtual ~Space() = default;

  /// How many sensors an observation takes.
  virtual size_t sensors() const = 0;
  /// How many actuators an action takes.
  virtual size_t actuators() const { return sensors(); }

  /// Writes a level in [0, 1] for each sensor. Throws `Error` for an observation that is not of this space.
  virtual void sense(py::handle observation, std::span<float> levels) const = 0;
  /// The action for an output of each actuator.
  virtual py::object act(std::span<const float> outputs) const = 0;
};

}  // namespace neurula::python
