// Diffusing substrates. `time` counts the steps of diffusion that a field has been through.
#pragma once

#include "runtime/gpu/kernel/organism_view.hpp"

namespace neurula::gpu {

/// An array's last margin is the next one's first.
NEURULA_KERNEL float* ownLevels(const OrganismView& view, uint32_t array, uint32_t time) {
  return view[view.layout.levels] + (2 * array + time % 2) * view.tissue.interiorEnd;
}

NEURULA_KERNEL uint32_t plumeRow(const Field& field, uint32_t time) {
  return field.firstRow + std::min(time - field.since, field.lastAge);
}

NEURULA_KERNEL float levelAt(const OrganismView& view, const Field& field, uint32_t site, uint32_t time) {
  if (field.array != kNone) return ownLevels(view, field.array, time)[site];
  return view.tissue.plumeLevels[plumeRow(field, time) * view.tissue.extent + site];
}

/// Where a cone goes from a site: the site itself, if nowhere.
NEURULA_KERNEL uint32_t uphillFrom(const OrganismView& view, const Field& field, uint32_t site,
                                   uint32_t time) {
  if (field.array == kNone) return view.tissue.plumeUphill[plumeRow(field, time) * view.tissue.extent + site];
  const rules::FieldAtSite here{ownLevels(view, field.array, time) + site};
  return site + rules::uphillOffset(here, view.tissue.neighbours);
}

/// Only for a field that has an array of its own, and from the thread of the cell at that site.
NEURULA_KERNEL void deposit(const OrganismView& view, const Field& field, uint32_t site, float amount) {
  float& level = ownLevels(view, field.array, view.rngKey.step)[site];
  level = Machine::min(level + amount, 1);
}

/// On one thread. The array is filled by `inheritLevels`.
NEURULA_KERNEL void giveArray(const OrganismView& view, Field& field, uint32_t time) {
  field.array = static_cast<uint16_t>(view.counters().ownFields++);
  field.solePeak = kNone;
  view[view.layout.inheritedRows][field.array] = plumeRow(field, time);
}

/// On one thread. `mayBeAlone` says that no other emitter can come once the early births are over.
NEURULA_KERNEL void addEmitter(const OrganismView& view, uint16_t index, uint32_t cell, bool mayBeAlone,
                               uint32_t time) {
  view[view.layout.emitted][cell] = index;
  Field& field = view[view.layout.fieldStates][index];
  if (field.array != kNone) return;
  const uint16_t site = view[view.layout.homes][cell];
  const PlumeRows plume = view.tissue.plumes[site];
  if (field.firstRow != 0 || plume.first == 0) return giveArray(view, field, time);
  field = {kNone, mayBeAlone && plume.singlePeaked != 0 ? site : kNone, time, plume.first, plume.lastAge};
}

/// Fills the arrays that have been given out since the last call.
template <class Team>
NEURULA_KERNEL void inheritLevels(OrganismView& view, uint32_t time) {
  for (const uint32_t count = view.counters().ownFields; view.ownFields < count; ++view.ownFields) {
    const uint32_t row = view[view.layout.inheritedRows][view.ownFields];
    if (row == 0) continue;
    Team::each(view.tissue.interiorEnd, [&](uint32_t site) {
      ownLevels(view, view.ownFields, time)[site] = view.tissue.plumeLevels[row * view.tissue.extent + site];
    });
  }
}

template <class Team>
NEURULA_KERNEL void diffuse(const OrganismView& view) {
  if (view.ownFields == 0) return;
  const TissueData& tissue = view.tissue;
  Team::each(tissue.interiorEnd - tissue.interiorBegin, [&](uint32_t index) {
    const uint32_t site = tissue.interiorBegin + index;
    const float ceiling = view[view.layout.occupants][site] == kWall ? 0 : 1;
    const float* here = ownLevels(view, 0, view.rngKey.step) + site;
    float* next = ownLevels(view, 0, view.rngKey.step + 1) + site;
    NEURULA_ROLLED
    for (uint32_t array = 0; array < view.ownFields; ++array) {
      const float* north = here + tissue.neighbours[2];
      const float* south = here + tissue.neighbours[4];
      *next = rules::diffused(view.machine(), tissue.spread, *here,
                              {here[-1] + here[1], north[0] + north[1], south[0] + south[1]}, ceiling);
      here += 2 * tissue.interiorEnd;
      next += 2 * tissue.interiorEnd;
    }
  });
}

}  // namespace neurula::gpu
