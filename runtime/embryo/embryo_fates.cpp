// Death, movement and division, which only hidden cells know. The dead stay in the list until the step ends.
#include "runtime/embryo/embryo.hpp"

namespace neurula::embryo {
namespace {

enum Purpose : uint8_t { kDeath, kDivision, kDirection };

RandomWords draw(uint64_t seed, uint32_t step, uint32_t id, uint32_t purpose) {
  return randomBlock(seed, {step, id, static_cast<uint32_t>(Random::Purpose::Growth) << 24, purpose});
}

}  // namespace

bool Embryo::happens(float chance, const Cell& cell, uint32_t purpose) {
  if (chance == 0 || chance >= 1) return chance != 0;
  usedSeed_ = true;
  return toUnit(draw(seed_, step_, cell.id, purpose)[0]) < chance;
}

/// By rejection from a cube, which needs no sine.
Vector Embryo::randomDirection(const Cell& cell) {
  usedSeed_ = true;
  for (uint32_t attempt = 0;; ++attempt) {
    const RandomWords words = draw(seed_, step_, cell.id, kDirection + attempt);
    const Vector point = Vector{toUnit(words[0]), toUnit(words[1]), toUnit(words[2])} * 2 - Vector{1, 1, 1};
    if (point.squaredLength() <= 1 && point.squaredLength() > 0.01F) return point.unit();
  }
}

bool Embryo::hasRoomFor(Vector position) const {
  if (clampedToBox(position) != position) return false;
  if (position.z >= kLowest + 1 && position.z <= kHighest - 1) return true;
  return std::ranges::none_of(founders_,
                              [&](const Cell& founder) { return overlap(founder.position, position); });
}

void Embryo::kill(Cell& cell) {
  cell.isAlive = false;
  freeLanes_ |= uint64_t{1} << (cell.lane - founders_.size());
}

/// `lifted` has a bit for each hidden cell that is on its way somewhere.
void Embryo::destroyAround(Vector position, const Cell* spared, uint64_t lifted) {
  for (Cell& cell : std::span(cells_).subspan(founders_.size())) {
    if (overlap(cell.position, position) && cell.isAlive && &cell != spared && (lifted & 1U) == 0) kill(cell);
    lifted >>= 1;
  }
}

void Embryo::die() {
  for (Cell& cell : std::span(cells_).subspan(founders_.size()))
    if (happens(intents_[cell.lane].death, cell, kDeath)) kill(cell);
}

void Embryo::move() {
  const std::span<Cell> movable = std::span(cells_).subspan(founders_.size());
  uint64_t lifted = 0;
  for (size_t index = 0; index < movable.size(); ++index) {
    Cell& cell = movable[index];
    const Vector destination = cell.position + intents_[cell.lane].move.shortenedToUnit();
    if (!cell.isAlive || destination == cell.position || !hasRoomFor(destination)) continue;
    cell.position = destination;
    lifted |= uint64_t{1} << index;
  }
  for (; lifted != 0; lifted &= lifted - 1) {
    const Cell& cell = movable[std::countr_zero(lifted)];
    destroyAround(cell.position, &cell, lifted);
    describeToGenes(cell);
  }
}

void Embryo::divide() {
  for (size_t index = founders_.size(), mothers = cells_.size(); index < mothers; ++index) {
    const Cell mother = cells_[index];
    if (!mother.isAlive || freeLanes_ == 0) continue;
    const Intent intent = intents_[mother.lane];
    if (!happens(intent.division, mother, kDivision)) continue;
    const Vector aim = intent.aim.unit();
    const Vector position = mother.position + (aim == Vector() ? randomDirection(mother) : aim);
    if (!hasRoomFor(position)) continue;

    const auto lane = static_cast<uint32_t>(founders_.size() + std::countr_zero(freeLanes_));
    freeLanes_ &= freeLanes_ - 1;
    for (size_t protein = 0; protein < internals_.size(); ++protein)
      proteins_[protein][lane] = proteins_[protein][mother.lane];
    destroyAround(position, &cells_[index], 0);
    describeToGenes(cells_.emplace_back(Cell{nextId_++, lane, intent.daughter, position, position,
                                             mother.rateExponent, mother.rangeExponent}));
  }
}

void Embryo::bury() {
  const auto dead =
      std::ranges::remove(cells_.begin() + std::ssize(founders_), cells_.end(), false, &Cell::isAlive);
  cells_.erase(dead.begin(), dead.end());
}

}  // namespace neurula::embryo
