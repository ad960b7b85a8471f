// Diffusing substrates. `time` counts the steps of diffusion that a field has been through.
#pragma once

#include "runtime/gpu/kernel/body.hpp"

namespace neurula::gpu {

/// An array's last margin is the next one's first.
NEURULA_KERNEL float* ownLevels(const Body& body, uint32_t array, uint32_t time) {
  return body[body.layout.levels] + (2 * array + time % 2) * body.terrain.interiorEnd;
}

NEURULA_KERNEL uint32_t plumeRow(const Field& field, uint32_t time) {
  return field.firstRow + std::min(time - field.since, field.lastAge);
}

NEURULA_KERNEL float levelAt(const Body& body, const Field& field, uint32_t site, uint32_t time) {
  if (field.array != kNone) return ownLevels(body, field.array, time)[site];
  return body.terrain.plumeLevels[plumeRow(field, time) * body.terrain.extent + site];
}

/// Where a cone goes from a site: the site itself, if nowhere.
NEURULA_KERNEL uint32_t uphillFrom(const Body& body, const Field& field, uint32_t site, uint32_t time) {
  if (field.array == kNone)
    return body.terrain.plumeUphill[plumeRow(field, time) * body.terrain.extent + site];
  const rules::FieldAtSite here{ownLevels(body, field.array, time) + site};
  return site + rules::uphillOffset(here, body.terrain.neighbours);
}

/// Only for a field that has an array of its own, and from the thread of the cell at that site.
NEURULA_KERNEL void deposit(const Body& body, const Field& field, uint32_t site, float amount) {
  float& level = ownLevels(body, field.array, body.rngKey.step)[site];
  level = Machine::min(level + amount, 1);
}

/// On one thread. The array is filled by `inheritLevels`.
NEURULA_KERNEL void giveArray(const Body& body, Field& field, uint32_t time) {
  field.array = static_cast<uint16_t>(body.vitals().ownFields++);
  field.solePeak = kNone;
  body[body.layout.inheritedRows][field.array] = plumeRow(field, time);
}

/// On one thread. `mayBeAlone` says that no other emitter can come once the early births are over.
NEURULA_KERNEL void addEmitter(const Body& body, uint16_t index, uint32_t cell, bool mayBeAlone,
                               uint32_t time) {
  body[body.layout.emitted][cell] = index;
  Field& field = body[body.layout.fieldStates][index];
  if (field.array != kNone) return;
  const uint16_t site = body[body.layout.homes][cell];
  const PlumeRows plume = body.terrain.plumes[site];
  if (field.firstRow != 0 || plume.first == 0) return giveArray(body, field, time);
  field = {kNone, mayBeAlone && plume.singlePeaked != 0 ? site : kNone, time, plume.first, plume.lastAge};
}

/// Fills the arrays that have been given out since the last call.
template <class Team>
NEURULA_KERNEL void inheritLevels(Body& body, uint32_t time) {
  for (const uint32_t count = body.vitals().ownFields; body.ownFields < count; ++body.ownFields) {
    const uint32_t row = body[body.layout.inheritedRows][body.ownFields];
    if (row == 0) continue;
    Team::each(body.terrain.interiorEnd, [&](uint32_t site) {
      ownLevels(body, body.ownFields, time)[site] =
          body.terrain.plumeLevels[row * body.terrain.extent + site];
    });
  }
}

template <class Team>
NEURULA_KERNEL void diffuse(const Body& body) {
  if (body.ownFields == 0) return;
  const Terrain& terrain = body.terrain;
  Team::each(terrain.interiorEnd - terrain.interiorBegin, [&](uint32_t index) {
    const uint32_t site = terrain.interiorBegin + index;
    const float ceiling = body[body.layout.occupants][site] == kWall ? 0 : 1;
    const float* here = ownLevels(body, 0, body.rngKey.step) + site;
    float* next = ownLevels(body, 0, body.rngKey.step + 1) + site;
    NEURULA_ROLLED
    for (uint32_t array = 0; array < body.ownFields; ++array) {
      const float* north = here + terrain.neighbours[2];
      const float* south = here + terrain.neighbours[4];
      *next = rules::diffused(body.machine(), terrain.spread, *here,
                              {here[-1] + here[1], north[0] + north[1], south[0] + south[1]}, ceiling);
      here += 2 * terrain.interiorEnd;
      next += 2 * terrain.interiorEnd;
    }
  });
}

}  // namespace neurula::gpu
