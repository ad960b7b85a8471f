// One life of docs/model.md, lived by a team of threads.
#pragma once

#include "runtime/gpu/kernel/genes.hpp"
#include "runtime/gpu/kernel/growth.hpp"

namespace neurula::gpu {

/// Copies a list from a device program into the organism's memory, and returns the start of the next.
template <class Team, class T>
NEURULA_KERNEL const uint32_t* copyList(const OrganismView& view, const uint32_t* from, ArrayOffset<T> place,
                                        uint32_t length) {
  const uint32_t words = length * sizeof(T) / sizeof(uint32_t);
  Team::each(words, [&](uint32_t word) { view[ArrayOffset<uint32_t>{place.offset}][word] = from[word]; });
  return from + words;
}

template <class Team>
NEURULA_KERNEL void startLife(OrganismView& view, const uint32_t* lists) {
  const Layout& layout = view.layout;
  const TissueData& tissue = view.tissue;
  Team::each(layout.bytes / sizeof(uint32_t),
             [&](uint32_t word) { view[ArrayOffset<uint32_t>()][word] = 0; });
#define NEURULA_COPY(Type, name) lists = copyList<Team>(view, lists, layout.name, view.shape.name);
  NEURULA_FOR_EACH_LIST(NEURULA_COPY)
#undef NEURULA_COPY
  turnRowsIntoOffsets<Team>(view);

  Team::each(tissue.extent, [&](uint32_t site) { view[layout.occupants][site] = tissue.occupants[site]; });
  Team::each(view.capacity, [&](uint32_t cell) {
    for (const Constant& constant : std::span(view[layout.constants], view.shape.constants))
      view.row(constant.row, cell) = constant.value;
    view[layout.isStale][cell] = 1;
    view[layout.emitted][cell] = kNone;
    view[layout.cellTypes][cell] = static_cast<uint16_t>(cell);
    if (!view.isNeuron(cell)) view[layout.homes][cell] = tissue.homes[cell];
  });
  Team::once([&] {
    for (uint32_t index = 0; index < view.shape.fields; ++index) {
      Field& field = view[layout.fieldStates][index] = {};
      const FieldSource plan = view[layout.fields][index];
      if (plan.isProtein != 0) giveArray(view, field, 0);
      if (plan.founder != kNone) addEmitter(view, index, plan.founder, true, 0);
    }
    view.counters().report.cells = tissue.periphery;
    addNeuron(view, tissue.homes[tissue.periphery], 0, 0);
  });
  publishNewCells<Team>(view, 0);
}

/// A cell's part of a step up to Emit. It touches no other cell's state or site, and returns whether the cell
/// may divide.
NEURULA_KERNEL bool stepCell(const OrganismView& view, uint32_t cell) {
  const uint32_t home = view[view.layout.homes][cell];
  if (view.isNeuron(cell)) express(view, cell, home);
  if (view.isActuator(cell)) view.activation(cell) = received(view, cell, activeCells(view), kNone);
  if (const uint16_t emitted = view[view.layout.emitted][cell]; emitted != kNone) {
    const Field& field = view[view.layout.fieldStates][emitted];
    if (field.array != kNone) deposit(view, field, home, view.tissue.emission);
  }
  return mayGiveBirth(view, cell, home);
}

// The model divides before it diffuses. Neither phase reads what the other writes, and a daughter emits only
// from the next step on, so this order gives the same bits.
template <class Team>
NEURULA_KERNEL void takeStep(OrganismView& view) {
  const uint32_t cells = view.cells;
  broadcast<Team>(view);
  const bool anyMother = Team::any(view.words() * kWordBits, [&](uint32_t cell) {
    const bool isMother = cell < cells && stepCell(view, cell);
    Team::vote(view[view.layout.mothers], cell, isMother);
    return isMother;
  });
  diffuse<Team>(view);
  if (anyMother) divide<Team>(view);
  growCones<Team>(view, cells);
  ++view.rngKey.step;
}

/// On one thread, after a step.
NEURULA_KERNEL void score(const OrganismView& view, const Stimulus& stimulus, const float* tolerances,
                          std::span<MeanError> cases) {
  const TissueData& tissue = view.tissue;
  Report& report = view.counters().report;
  const std::span<const float> outputs(&view.activation(tissue.sensors), tissue.actuators);
  if (report.tally.score(stimulus, outputs, tolerances) && !cases.empty())
    report.errors.record(stimulus, outputs, cases, view[view.layout.firstOutputs]);
  if (const uint32_t rewardSensor = tissue.sensors + tissue.actuators; !view.isNeuron(rewardSensor))
    view.activation(rewardSensor) = report.tally.lastReward;
}

template <class Team>
NEURULA_KERNEL void followScript(OrganismView& view, const uint32_t* script, uint32_t neuronCap,
                                 std::span<MeanError> cases) {
  const TissueData& tissue = view.tissue;
  const uint32_t ports = tissue.sensors + tissue.actuators;
  const auto* tolerances = reinterpret_cast<const float*>(script);
  for (script += tissue.actuators;; script += sizeof(Segment) / sizeof(uint32_t) + ports) {
    const auto* segment = reinterpret_cast<const Segment*>(script);
    const auto [steps, situation] = *segment;
    if (steps == 0) return;
    const auto* values = reinterpret_cast<const float*>(segment + 1);
    const bool isScored = situation != Segment::kUnscoredSituation;
    Team::each(tissue.sensors, [&](uint32_t sensor) { view.activation(sensor) = values[sensor]; });
    for (const uint32_t end = view.rngKey.step + steps; view.rngKey.step < end;) {
      takeStep<Team>(view);
      if (isScored || ports < tissue.periphery) {
        Team::once([&] {
          score(view, {{}, {values + tissue.sensors, isScored ? tissue.actuators : 0}, situation}, tolerances,
                cases);
        });
      }
      if (view.cells - tissue.periphery > neuronCap) return;
      if (view.cells == view.capacity && view.counters().report.outgrown != 0) return;
    }
  }
}

/// Lives one of a launch's jobs, and writes its report.
template <class Team>
NEURULA_KERNEL void live(const Launch& launch, const TeamMemory& place, uint32_t jobIndex) {
  const Job job = reinterpret_cast<const Job*>(place.input + launch.firstJob)[jobIndex];
  const auto* shape = reinterpret_cast<const Shape*>(place.input + job.program);
  auto* report = reinterpret_cast<Report*>(place.output + jobIndex * launch.bytesInReport());
  const std::span cases(reinterpret_cast<MeanError*>(report + 1), launch.cases);
  Team::each(launch.cases, [&](uint32_t index) { cases[index] = {}; });

  OrganismView view{launch.tissue, launch.layout, place.arena, place.weights, Team::capacity(launch.layout),
                    *shape,        {job.seed}};
  startLife<Team>(view, reinterpret_cast<const uint32_t*>(shape + 1));
  followScript<Team>(view, place.input + job.script, job.neuronCap, cases);

  Team::once([&] {
    Report ended = view.counters().report;
    ended.steps = view.rngKey.step;
    for (uint32_t cell = 0; cell < launch.tissue.sensors + launch.tissue.actuators; ++cell)
      ended.errors.unwired += (view[view.layout.wired][cell / kWordBits] & bitOf(cell)) == 0 ? 1 : 0;
    *report = ended;
  });
}

}  // namespace neurula::gpu
