// One life of docs/model.md, lived by a team of threads.
#pragma once

#include "runtime/gpu/kernel/genes.hpp"
#include "runtime/gpu/kernel/growth.hpp"

namespace neurula::gpu {

/// Copies a list from a blueprint into the organism's memory, and returns the start of the next.
template <class Team, class T>
NEURULA_KERNEL const uint32_t* copyList(const Body& body, const uint32_t* from, Place<T> place,
                                        uint32_t length) {
  const uint32_t words = length * sizeof(T) / sizeof(uint32_t);
  Team::each(words, [&](uint32_t word) { body[Place<uint32_t>{place.offset}][word] = from[word]; });
  return from + words;
}

template <class Team>
NEURULA_KERNEL void startLife(Body& body, const uint32_t* lists) {
  const Layout& layout = body.layout;
  const Terrain& terrain = body.terrain;
  Team::each(layout.bytes / sizeof(uint32_t), [&](uint32_t word) { body[Place<uint32_t>()][word] = 0; });
#define NEURULA_COPY(Type, name) lists = copyList<Team>(body, lists, layout.name, body.shape.name);
  NEURULA_FOR_EACH_LIST(NEURULA_COPY)
#undef NEURULA_COPY
  turnRowsIntoOffsets<Team>(body);

  Team::each(terrain.extent, [&](uint32_t site) { body[layout.occupants][site] = terrain.occupants[site]; });
  Team::each(body.capacity, [&](uint32_t cell) {
    for (const Constant& constant : std::span(body[layout.constants], body.shape.constants))
      body.row(constant.row, cell) = constant.value;
    body[layout.isStale][cell] = 1;
    body[layout.emitted][cell] = kNone;
    body[layout.cellTypes][cell] = static_cast<uint16_t>(cell);
    if (!body.isNeuron(cell)) body[layout.homes][cell] = terrain.homes[cell];
  });
  Team::once([&] {
    for (uint32_t index = 0; index < body.shape.fields; ++index) {
      Field& field = body[layout.fieldStates][index] = {};
      const FieldPlan plan = body[layout.fields][index];
      if (plan.isProtein != 0) giveArray(body, field, 0);
      if (plan.founder != kNone) addEmitter(body, index, plan.founder, true, 0);
    }
    body.vitals().report.cells = terrain.periphery;
    addNeuron(body, terrain.homes[terrain.periphery], 0, 0);
  });
  welcome<Team>(body, 0);
}

/// A cell's part of a step up to Emit. It touches no other cell's state or site, and returns whether the cell
/// may divide.
NEURULA_KERNEL bool act(const Body& body, uint32_t cell) {
  const uint32_t home = body[body.layout.homes][cell];
  if (body.isNeuron(cell)) express(body, cell, home);
  if (body.isActuator(cell)) body.activation(cell) = received(body, cell, activeCells(body), kNone);
  if (const uint16_t emitted = body[body.layout.emitted][cell]; emitted != kNone) {
    const Field& field = body[body.layout.fieldStates][emitted];
    if (field.array != kNone) deposit(body, field, home, body.terrain.emission);
  }
  return mayGiveBirth(body, cell, home);
}

// The model divides before it diffuses. Neither phase reads what the other writes, and a daughter emits only
// from the next step on, so this order gives the same bits.
template <class Team>
NEURULA_KERNEL void takeStep(Body& body) {
  const uint32_t cells = body.cells;
  broadcast<Team>(body);
  const bool anyMother = Team::any(body.words() * kWordBits, [&](uint32_t cell) {
    const bool isMother = cell < cells && act(body, cell);
    Team::vote(body[body.layout.mothers], cell, isMother);
    return isMother;
  });
  diffuse<Team>(body);
  if (anyMother) divide<Team>(body);
  growCones<Team>(body, cells);
  ++body.rngKey.step;
}

/// On one thread, after a step.
NEURULA_KERNEL void score(const Body& body, const Stimulus& stimulus, const float* tolerances,
                          std::span<MeanError> cases) {
  const Terrain& terrain = body.terrain;
  Report& report = body.vitals().report;
  const std::span<const float> outputs(&body.activation(terrain.sensors), terrain.actuators);
  if (report.tally.score(stimulus, outputs, tolerances) && !cases.empty())
    report.errors.record(stimulus, outputs, cases, body[body.layout.firstOutputs]);
  if (const uint32_t rewardSensor = terrain.sensors + terrain.actuators; !body.isNeuron(rewardSensor))
    body.activation(rewardSensor) = report.tally.lastReward;
}

template <class Team>
NEURULA_KERNEL void followScript(Body& body, const uint32_t* script, uint32_t neuronCap,
                                 std::span<MeanError> cases) {
  const Terrain& terrain = body.terrain;
  const uint32_t ports = terrain.sensors + terrain.actuators;
  const auto* tolerances = reinterpret_cast<const float*>(script);
  for (script += terrain.actuators;; script += sizeof(Segment) / sizeof(uint32_t) + ports) {
    const auto* segment = reinterpret_cast<const Segment*>(script);
    const auto [steps, situation] = *segment;
    if (steps == 0) return;
    const auto* values = reinterpret_cast<const float*>(segment + 1);
    const bool isScored = situation != Segment::kUnscoredSituation;
    Team::each(terrain.sensors, [&](uint32_t sensor) { body.activation(sensor) = values[sensor]; });
    for (const uint32_t end = body.rngKey.step + steps; body.rngKey.step < end;) {
      takeStep<Team>(body);
      if (isScored || ports < terrain.periphery) {
        Team::once([&] {
          score(body, {{}, {values + terrain.sensors, isScored ? terrain.actuators : 0}, situation},
                tolerances, cases);
        });
      }
      if (body.cells - terrain.periphery > neuronCap) return;
      if (body.cells == body.capacity && body.vitals().report.outgrown != 0) return;
    }
  }
}

/// Lives one of a launch's jobs, and writes its report.
template <class Team>
NEURULA_KERNEL void live(const Launch& launch, const Workplace& place, uint32_t jobIndex) {
  const Job job = reinterpret_cast<const Job*>(place.input + launch.firstJob)[jobIndex];
  const auto* shape = reinterpret_cast<const Shape*>(place.input + job.blueprint);
  auto* report = reinterpret_cast<Report*>(place.output + jobIndex * launch.bytesInReport());
  const std::span cases(reinterpret_cast<MeanError*>(report + 1), launch.cases);
  Team::each(launch.cases, [&](uint32_t index) { cases[index] = {}; });

  Body body{launch.terrain, launch.layout, place.arena, place.weights, Team::capacity(launch.layout),
            *shape,         {job.seed}};
  startLife<Team>(body, reinterpret_cast<const uint32_t*>(shape + 1));
  followScript<Team>(body, place.input + job.script, job.neuronCap, cases);

  Team::once([&] {
    Report ended = body.vitals().report;
    ended.steps = body.rngKey.step;
    for (uint32_t cell = 0; cell < launch.terrain.sensors + launch.terrain.actuators; ++cell)
      ended.errors.unwired += (body[body.layout.wired][cell / kWordBits] & bitOf(cell)) == 0 ? 1 : 0;
    *report = ended;
  });
}

}  // namespace neurula::gpu
