// Births and growth cones.
#pragma once

#include "runtime/gpu/kernel/fields.hpp"
#include "runtime/gpu/kernel/synapses.hpp"

namespace neurula::gpu {

/// Whether an `SPL` fires in a neuron that has a free neighbour.
NEURULA_KERNEL bool mayGiveBirth(const OrganismView& view, uint32_t neuron, uint32_t home) {
  Fertility& fertility = view[view.layout.fertility][neuron];
  if (fertility == Fertility::None) return false;
  if (fertility == Fertility::InFirstStep) fertility = Fertility::None;
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.births; ++index) {
    if (!view.fires(view[view.layout.births][index], neuron)) continue;
    if (rules::countFreeNeighbours(view[view.layout.occupants], view.tissue.neighbours, Site(home)) > 0)
      return true;
    fertility = Fertility::None;
    break;
  }
  return false;
}

/// On one thread. The neuron first reads its genes in the step `time`.
NEURULA_KERNEL void addNeuron(const OrganismView& view, uint32_t site, uint32_t typeIndex, uint32_t time) {
  Counters& counters = view.counters();
  if (counters.report.cells == view.capacity) {
    counters.report.outgrown = 1;
    return;
  }
  const uint32_t neuron = counters.report.cells++;
  const NeuronType type = view[view.layout.types][typeIndex];
  view[view.layout.occupants][site] = static_cast<int16_t>(neuron);
  view[view.layout.homes][neuron] = static_cast<uint16_t>(site);
  view[view.layout.cellTypes][neuron] = static_cast<uint16_t>(view.tissue.periphery + typeIndex);
  view[view.layout.fertility][neuron] = type.fertility;
  view[view.layout.unspentKinds][neuron] = type.coneKinds;
  if (type.membership != kNone) view.row(type.membership, neuron) = 1;
  if (type.field != kNone) addEmitter(view, type.field, neuron, type.bornLate == 0, time);
  if (type.bornLate == 0) counters.earlyBirthsEnd = time;
}

/// Lets every thread know of the cells that one has added.
template <class Team>
NEURULA_KERNEL void publishNewCells(OrganismView& view, uint32_t time) {
  view.cells = view.counters().report.cells;
  view.earlyBirthsEnd = view.counters().earlyBirthsEnd;
  inheritLevels<Team>(view, time);
}

/// Adds a mother's daughters. It runs on one thread, since each birth narrows the choice of the next.
NEURULA_KERNEL void placeDaughters(const OrganismView& view, uint32_t mother) {
  const Site home = view[view.layout.homes][mother];
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.births; ++index) {
    const Chance birth = view[view.layout.births][index];
    const bool isOutOfRoom = view.roll(birth, mother, [&](uint32_t occurrence) {
      const Site site = rules::daughterSite(view[view.layout.occupants], view.tissue.neighbours, view.rngKey,
                                            {CellId(mother), home, birth.tag, occurrence});
      if (site != home) addNeuron(view, site, birth.target, view.rngKey.step + 1);
      return site == home;
    });
    if (isOutOfRoom) return;
  }
}

template <class Team>
NEURULA_KERNEL void divide(OrganismView& view) {
  Team::once([&] {
    for (uint32_t word = 0; word < view.words(); ++word)
      for (uint32_t bits = view[view.layout.mothers][word]; bits != 0; bits &= bits - 1)
        placeDaughters(view, word * kWordBits + lowestBit(bits));
  });
  publishNewCells<Team>(view, view.rngKey.step + 1);
}

/// Starts a neuron's cone of one kind or moves it on. Returns false once no such cone can make a new synapse.
template <class Team>
NEURULA_KERNEL bool growCone(const OrganismView& view, uint32_t neuron, uint32_t home, uint32_t kind) {
  const Chance chance = view[view.layout.cones][kind];
  Cone& cone = view[view.layout.coneStates][kind * view.capacity + neuron];
  const Cone before = cone;
  if (before.site == 0 && !view.fires(chance, neuron)) return true;

  const Field field = view[view.layout.fieldStates][chance.target];
  const uint32_t site = before.site == 0 ? home : before.site;
  const uint32_t next = uphillFrom(view, field, site, view.rngKey.step + 1);
  cone.site = static_cast<uint16_t>(next == site ? 0 : next);
  if (next != site) return true;

  if (site != home && site != before.lastMet) {
    if (const int32_t met = view[view.layout.occupants][site]; met >= 0) {
      cone.lastMet = static_cast<uint16_t>(site);
      connect<Team>(view, rules::Connection::ofCone(chance.isDendrite != 0, CellId(neuron), met));
    }
  }
  return site != field.solePeak || view.rngKey.step < view.earlyBirthsEnd;
}

/// The cones of the first `cells`, which are those that have read their genes.
template <class Team>
NEURULA_KERNEL void growCones(const OrganismView& view, uint32_t cells) {
  Team::each(cells, [&](uint32_t cell) {
    uint32_t& unspent = view[view.layout.unspentKinds][cell];
    const uint32_t home = view[view.layout.homes][cell];
    for (uint32_t kinds = unspent; kinds != 0; kinds &= kinds - 1)
      if (const uint32_t kind = lowestBit(kinds); !growCone<Team>(view, cell, home, kind))
        unspent &= ~bitOf(kind);
  });
}

}  // namespace neurula::gpu
