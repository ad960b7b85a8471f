// The lattice model's arithmetic outside genes, written once for SIMD vectors, circuits and a GPU. `Machine`
// is as for `ir::apply`, and these are always inlined for the same reason.
#pragma once

#include "support/portable.hpp"

namespace neurula::rules {

/// The shares of a level that stay at a site and that go to each neighbour.
template <class Value>
struct Spread {
  Value kept, shared;
};

/// Each is the sum of the levels at two neighbours.
template <class Value>
struct Surroundings {
  Value sides, north, south;
};

/// A site's level after a step of diffusion. `ceiling` is 1, or 0 in a wall.
template <class Machine, class Value>
[[gnu::always_inline]] NEURULA_PORTABLE inline Value diffused(const Machine& m, const Spread<Value>& spread,
                                                              const Value& own,
                                                              const Surroundings<Value>& around,
                                                              const Value& ceiling) {
  const Value inflow = m.multiply(spread.shared, m.add(around.sides, m.add(around.north, around.south)));
  return m.flush(m.min(m.add(m.multiply(spread.kept, own), inflow), ceiling));
}

/// A neuron's level of a transmitter or a receptor, from the sum of the signals that make it up.
template <class Machine, class Value>
[[gnu::always_inline]] NEURULA_PORTABLE inline Value received(const Machine& m, const Value& sum) {
  return m.flush(m.min(sum, m.one()));
}

/// A weight after `MOD+` and `MOD-`, whose difference is `change`.
template <class Machine, class Value>
[[gnu::always_inline]] NEURULA_PORTABLE inline Value modulated(const Machine& m, const Value& weight,
                                                               const Value& signal, const Value& change,
                                                               const Value& maxWeight) {
  return m.flush(m.min(m.add(weight, m.multiply(m.multiply(weight, signal), change)), maxWeight));
}

/// A weight after `RLX`: nearer to 1, and never past it.
template <class Machine, class Value>
[[gnu::always_inline]] NEURULA_PORTABLE inline Value relaxed(const Machine& m, const Value& weight,
                                                             const Value& rate, const Value& relax) {
  const Value pull = m.multiply(m.multiply(weight, rate), relax);
  return m.min(m.max(m.subtract(weight, pull), m.one()), m.add(weight, pull));
}

}  // namespace neurula::rules
