// Births and growth cones.
#pragma once

#include "runtime/gpu/kernel/fields.hpp"
#include "runtime/gpu/kernel/synapses.hpp"

namespace neurula::gpu {

/// Whether an `SPL` fires in a neuron that has a free neighbour.
NEURULA_KERNEL bool mayGiveBirth(const Body& body, uint32_t neuron, uint32_t home) {
  Fertility& fertility = body[body.layout.fertility][neuron];
  if (fertility == Fertility::None) return false;
  if (fertility == Fertility::InFirstStep) fertility = Fertility::None;
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.births; ++index) {
    if (!body.fires(body[body.layout.births][index], neuron)) continue;
    if (rules::countFreeNeighbours(body[body.layout.occupants], body.terrain.neighbours, Site(home)) > 0)
      return true;
    fertility = Fertility::None;
    break;
  }
  return false;
}

/// On one thread. The neuron first reads its genes in the step `time`.
NEURULA_KERNEL void addNeuron(const Body& body, uint32_t site, uint32_t typeIndex, uint32_t time) {
  Vitals& vitals = body.vitals();
  if (vitals.report.cells == body.capacity) {
    vitals.report.outgrown = 1;
    return;
  }
  const uint32_t neuron = vitals.report.cells++;
  const NeuronType type = body[body.layout.types][typeIndex];
  body[body.layout.occupants][site] = static_cast<int16_t>(neuron);
  body[body.layout.homes][neuron] = static_cast<uint16_t>(site);
  body[body.layout.cellTypes][neuron] = static_cast<uint16_t>(body.terrain.periphery + typeIndex);
  body[body.layout.fertility][neuron] = type.fertility;
  body[body.layout.unspentKinds][neuron] = type.coneKinds;
  if (type.membership != kNone) body.row(type.membership, neuron) = 1;
  if (type.field != kNone) addEmitter(body, type.field, neuron, type.bornLate == 0, time);
  if (type.bornLate == 0) vitals.earlyBirthsEnd = time;
}

/// Lets every thread know of the cells that one has added.
template <class Team>
NEURULA_KERNEL void welcome(Body& body, uint32_t time) {
  body.cells = body.vitals().report.cells;
  body.earlyBirthsEnd = body.vitals().earlyBirthsEnd;
  inheritLevels<Team>(body, time);
}

/// Adds a mother's daughters. It runs on one thread, since each birth narrows the choice of the next.
NEURULA_KERNEL void deliver(const Body& body, uint32_t mother) {
  const Site home = body[body.layout.homes][mother];
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.births; ++index) {
    const Chance birth = body[body.layout.births][index];
    const bool isOutOfRoom = body.roll(birth, mother, [&](uint32_t occurrence) {
      const Site site = rules::daughterSite(body[body.layout.occupants], body.terrain.neighbours, body.rngKey,
                                            {CellId(mother), home, birth.tag, occurrence});
      if (site != home) addNeuron(body, site, birth.target, body.rngKey.step + 1);
      return site == home;
    });
    if (isOutOfRoom) return;
  }
}

template <class Team>
NEURULA_KERNEL void divide(Body& body) {
  Team::once([&] {
    for (uint32_t word = 0; word < body.words(); ++word)
      for (uint32_t bits = body[body.layout.mothers][word]; bits != 0; bits &= bits - 1)
        deliver(body, word * kWordBits + lowestBit(bits));
  });
  welcome<Team>(body, body.rngKey.step + 1);
}

/// Starts a neuron's cone of one kind or moves it on. Returns false once no such cone can make a new synapse.
template <class Team>
NEURULA_KERNEL bool growCone(const Body& body, uint32_t neuron, uint32_t home, uint32_t kind) {
  const Chance chance = body[body.layout.cones][kind];
  Cone& cone = body[body.layout.coneStates][kind * body.capacity + neuron];
  const Cone before = cone;
  if (before.site == 0 && !body.fires(chance, neuron)) return true;

  const Field field = body[body.layout.fieldStates][chance.target];
  const uint32_t site = before.site == 0 ? home : before.site;
  const uint32_t next = uphillFrom(body, field, site, body.rngKey.step + 1);
  cone.site = static_cast<uint16_t>(next == site ? 0 : next);
  if (next != site) return true;

  if (site != home && site != before.lastMet) {
    if (const int32_t met = body[body.layout.occupants][site]; met >= 0) {
      cone.lastMet = static_cast<uint16_t>(site);
      connect<Team>(body, rules::Connection::ofCone(chance.isDendrite != 0, CellId(neuron), met));
    }
  }
  return site != field.solePeak || body.rngKey.step < body.earlyBirthsEnd;
}

/// The cones of the first `cells`, which are those that have read their genes.
template <class Team>
NEURULA_KERNEL void growCones(const Body& body, uint32_t cells) {
  Team::each(cells, [&](uint32_t cell) {
    uint32_t& unspent = body[body.layout.unspentKinds][cell];
    const uint32_t home = body[body.layout.homes][cell];
    for (uint32_t kinds = unspent; kinds != 0; kinds &= kinds - 1)
      if (const uint32_t kind = lowestBit(kinds); !growCone<Team>(body, cell, home, kind))
        unspent &= ~bitOf(kind);
  });
}

}  // namespace neurula::gpu
