// The lattice model's rules for births and growth cones, written once for the CPU and the GPU.
#pragma once

#include <array>

#include "runtime/tissue/rng_key.hpp"

namespace neurula {

/// An index into an array over a grid. It is signed because SIMD gathers take signed indices.
using Site = int32_t;
/// The offsets from a site to its neighbours, in the model's order: E, NE, NW, W, SW, SE.
using NeighbourOffsets = std::array<Site, 6>;

using CellId = int32_t;
/// In an array of occupants by site, these stand for a site without a cell and for one outside the tissue.
inline constexpr CellId kFree = -1;
inline constexpr CellId kWall = -2;

/// Tells a cell's role from its id. Sensors come first, then actuators, the reward sensor if there is one,
/// and neurons.
struct CellRoles {
  CellId firstActuator, endOfActuators, firstNeuron;

  constexpr bool isNeuron(CellId id) const { return id >= firstNeuron; }
  constexpr bool isActuator(CellId id) const { return id >= firstActuator && id < endOfActuators; }
  /// The reward sensor is one too.
  constexpr bool isSensor(CellId id) const { return !isNeuron(id) && !isActuator(id); }
};

namespace rules {

template <class Occupant>
NEURULA_PORTABLE uint32_t countFreeNeighbours(const Occupant* occupants, const NeighbourOffsets& offsets,
                                              Site site) {
  uint32_t count = 0;
  for (const Site offset : offsets) count += occupants[site + offset] == kFree ? 1 : 0;
  return count;
}

/// One occurrence of `SPL` that has fired.
struct Birth {
  CellId mother;
  Site home;     ///< The mother's site.
  uint32_t tag;  ///< From `RngKey::tagOf`.
  uint32_t occurrence;
};

/// The site that a daughter takes, or the mother's own where no neighbour is free and so there is no birth.
template <class Occupant>
NEURULA_PORTABLE Site daughterSite(const Occupant* occupants, const NeighbourOffsets& offsets,
                                   const RngKey& rngKey, const Birth& birth) {
  const uint32_t count = countFreeNeighbours(occupants, offsets, birth.home);
  if (count == 0) return birth.home;
  const uint32_t choice =
      count == 1 ? 0 : toIndex(rngKey.roll(birth.mother, birth.tag, birth.occurrence)[1], count);
  Site chosen = 0;
  uint32_t freeSoFar = 0;
  for (const Site offset : offsets) {
    chosen = freeSoFar == choice ? offset : chosen;
    freeSoFar += occupants[birth.home + offset] == kFree ? 1 : 0;
  }
  return birth.home + chosen;
}

/// The offset by which a cone moves: to the first of the highest neighbours if that is higher than its own
/// site, and otherwise 0. `Field` reads one site or a SIMD vector of them, as `FieldAtSite` shows.
template <class Field>
[[gnu::always_inline]] NEURULA_PORTABLE inline auto uphillOffset(const Field& field,
                                                                 const NeighbourOffsets& offsets) {
  auto highest = field.level(0);
  auto best = field.offset(0);
  for (const Site offset : offsets) {
    const auto level = field.level(offset);
    best = field.ifGreater(level, highest, field.offset(offset), best);
    highest = field.max(highest, level);
  }
  return best;
}

struct FieldAtSite {
  const float* here;

  constexpr float level(Site offset) const { return here[offset]; }
  static constexpr Site offset(Site value) { return value; }
  static constexpr float max(float a, float b) { return a > b ? a : b; }
  static constexpr Site ifGreater(float a, float b, Site then, Site otherwise) {
    return a > b ? then : otherwise;
  }
};

/// The synapse that a cone asks for where it ends.
struct Connection {
  CellId from, to;

  /// `occupant` is what stands on the cone's last site, which need not be a cell.
  static constexpr Connection ofCone(bool isDendrite, CellId owner, CellId occupant) {
    return isDendrite ? Connection{occupant, owner} : Connection{owner, occupant};
  }

  constexpr bool isAllowed(const CellRoles& roles) const {
    return from >= 0 && to >= 0 && from != to && !roles.isActuator(from) && !roles.isSensor(to);
  }
};

}  // namespace rules
}  // namespace neurula
