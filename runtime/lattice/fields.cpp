#include "runtime/lattice/fields.hpp"

#include <cstring>
#include <utility>

namespace neurula {

Fields::Fields(const Habitat& habitat) : habitat_(habitat), grid_(habitat.grid()) {
  scratch_.reshape(1, grid_.extent());
}

void Fields::reset(const ir::Program& program, KernelRows& rows) {
  const size_t count = program.fields.size();
  arrays_.reshape(3 * count, grid_.extent());
  uphill_.reshape(count, grid_.extent());
  fields_.clear();
  read_.clear();
  made_.clear();
  changing_.clear();
  for (uint32_t index = 0; index < count; ++index) {
    const auto& [substrate, levelRow, madeRow] = program.fields[index];
    fields_.push_back({.levelRow = levelRow, .madeRow = madeRow, .level = habitat_.zeros()});
    if (madeRow != ir::kNoRow) made_.push_back(index);
    if (levelRow != ir::kNoRow) {
      read_.push_back(index);
      rows.bind(levelRow, levelByLane(index));
    }
    if (substrate.is(ir::kNeuronTypes) || !substrate.is(ir::kCellTypes)) continue;
    const auto founder = std::ranges::find(habitat_.founders(), substrate, &Founder::type);
    if (founder != habitat_.founders().end()) addEmitter(index, grid_.site(founder->position));
    seal(index);
  }
}

void Fields::addEmitter(uint32_t index, Site site) {
  Field& field = fields_[index];
  const Plume* plume = field.mode == Mode::Empty ? habitat_.plumeFrom(site) : nullptr;
  if (plume == nullptr) return setSupply(index, site, habitat_.chemistry().emission);
  field.mode = Mode::Plume;
  field.plume = plume;
  field.emitter = site;
  changing_.push_back(index);
}

void Fields::seal(uint32_t index) {
  Field& field = fields_[index];
  if (field.mode == Mode::Plume && field.plume->singlePeaked) field.solePeak = field.emitter;
}

/// Gives an empty field or a plume arrays of its own.
void Fields::takeOver(size_t index) {
  Field& field = fields_[index];
  std::copy_n(field.level, grid_.extent(), ownLevel(index));
  std::fill_n(supply(index), grid_.extent(), 0.0F);
  if (field.mode == Mode::Plume) {
    supply(index)[field.emitter] = habitat_.chemistry().emission;
    field.unsettled = grid_.interior();
  }
  if (std::ranges::find(changing_, index) == changing_.end()) changing_.push_back(index);
  field.mode = Mode::Own;
  field.level = ownLevel(index);
  field.unmapped = grid_.interior();
  field.stale = true;
}

void Fields::setSupply(size_t index, Site site, float amount) {
  Field& field = fields_[index];
  if (field.mode != Mode::Own) takeOver(index);
  supply(index)[site] = amount;
  field.unsettled.include(grid_.around({static_cast<uint32_t>(site), static_cast<uint32_t>(site + 1)}));
}

void Fields::expose(const Cells& cells, KernelRows& rows, bool cellsChanged) {
  for (const uint32_t index : read_) {
    Field& field = fields_[index];
    if (!field.stale && !cellsChanged) continue;
    field.stale = false;
    if (cells.isSpread()) {
      rows.rebind(field.levelRow, field.level);
      continue;
    }
    float* byLane = levelByLane(index);
    const Site* homes = cells.homes();
    for (size_t lane = 0, end = cells.lanes().end; lane < end; ++lane)
      byLane[lane] = field.level[homes[lane]];
  }
}

void Fields::depositSpread(size_t index, const float* made, Interval chunk) {
  Field& field = fields_[index];
  const float* supplied = field.mode == Mode::Own ? supply(index) : habitat_.zeros();
  if (std::memcmp(supplied + chunk.begin, made, chunk.size() * sizeof(float)) == 0) return;
  if (field.mode != Mode::Own) takeOver(index);
  std::copy_n(made, chunk.size(), supply(index) + chunk.begin);
  field.unsettled.include(grid_.around(chunk));
}

void Fields::deposit(const Cells& cells, const KernelRows& rows, Interval chunk) {
  for (const uint32_t index : made_) {
    const float* made = rows[fields_[index].madeRow];
    if (cells.isSpread()) {
      depositSpread(index, made, chunk);
      continue;
    }
    const Site* homes = cells.homes() + chunk.begin;
    for (size_t i = 0; i < chunk.size(); ++i) {
      const float supplied = fields_[index].mode == Mode::Own ? supply(index)[homes[i]] : 0;
      if (made[i] != supplied) setSupply(index, homes[i], made[i]);
    }
  }
}

void Fields::diffuse() {
  for (size_t i = changing_.size(); i-- > 0;) {
    const uint32_t index = changing_[i];
    Field& field = fields_[index];
    if (field.mode == Mode::Plume) {
      if (field.age < field.plume->lastAge) {
        field.level = field.plume->levels[++field.age];
        field.stale = true;
        continue;
      }
      if (field.plume->lasts) {
        changing_[i] = changing_.back();
        changing_.pop_back();
        continue;
      }
      takeOver(index);
    }
    if (field.unsettled.empty()) continue;
    const Interval changed =
        habitat_.medium().diffuse(ownLevel(index), supply(index), scratch_[0], field.unsettled);
    field.unsettled = grid_.around(changed);
    field.unmapped.include(field.unsettled);
    field.stale |= !changed.empty();
  }
}

const Site* Fields::uphill(uint32_t index) {
  Field& field = fields_[index];
  if (field.mode == Mode::Plume) return field.plume->uphill[field.age];
  if (!field.unmapped.empty())
    habitat_.medium().mapUphill(field.level, uphill_[index], std::exchange(field.unmapped, {}));
  return uphill_[index];
}

}  // namespace neurula
