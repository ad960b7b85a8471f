#include "runtime/lattice/fields.hpp"

#include <cstring>
#include <utility>

#include "support/assert.hpp"

namespace neurula {
namespace {

Interval only(Site site) { return {static_cast<uint32_t>(site), static_cast<uint32_t>(site + 1)}; }

bool differs(const float* supplied, const float* made, Interval chunk) {
  return std::memcmp(supplied + chunk.begin, made, chunk.size() * sizeof(float)) != 0;
}

}  // namespace

Fields::Fields(const TissueContext& context) : context_(context), grid_(context.grid()) {
  scratch_.reshape(1, grid_.extent());
}

void Fields::reset(const ir::Program& program, const Cells& cells, KernelRows& rows) {
  const size_t count = program.fields.size();
  arrays_.reshape(2 * count, grid_.extent());
  samples_.reshape(count, cells.mostPacked());
  uphill_.reshape(count, grid_.extent());
  now_ = 0;
  typeProteinsEnd_ = kNever;
  anyVacated_ = false;
  fields_.clear();
  read_.clear();
  made_.clear();
  for (uint32_t index = 0; index < count; ++index) {
    const auto& [substrate, levelRow, madeRow, presenceOnly] = program.fields[index];
    fields_.push_back({.presenceOnly = presenceOnly,
                       .isTypeProtein = substrate.is(ir::kCellTypes),
                       .levelRow = levelRow,
                       .madeRow = madeRow,
                       .level = context_.zeros(),
                       .unmapped = grid_.interior()});
    if (madeRow != ir::kNoRow) made_.push_back(index);
    if (levelRow != ir::kNoRow) {
      read_.push_back(index);
      rows.bind(levelRow, levelByLane(index));
    }
    if (substrate == ir::kBodyAxis) {
      fields_.back().mode = Mode::Plume;
      fields_.back().plume = &context_.axis();
    } else if (substrate.is(ir::kCellTypes) && !substrate.is(ir::kNeuronTypes)) {
      addFounders(index, substrate);
    }
  }
}

void Fields::addFounders(uint32_t index, ir::Operand type) {
  // The first cell's plume, if it has one, is that of its whole array.
  for (const Founder& founder : context_.founders())
    if (founder.type == type && fields_[index].mode != Mode::Plume)
      addEmitter(index, grid_.site(founder.position));
  seal(index);
}

void Fields::addEmitter(uint32_t index, Site site) {
  Field& field = fields_[index];
  const Plume* plume = field.mode == Mode::Empty ? context_.plumeFrom(site) : nullptr;
  if (plume == nullptr) {
    changeSupply(index, only(site))[site] = context_.chemistry().emission;
    return;
  }
  field.mode = Mode::Plume;
  field.plume = plume;
  field.time = now_;
}

void Fields::seal(uint32_t index) {
  Field& field = fields_[index];
  if (field.mode == Mode::Plume && field.plume->singlePeaked) field.solePeak = field.plume->sources.front();
}

/// Takes the field through the steps of diffusion that it has put off.
inline void Fields::catchUp(size_t index, float* scratch) {
  Field& field = fields_[index];
  const uint32_t end = field.isTypeProtein ? std::min(now_, typeProteinsEnd_) : now_;
  NEURULA_ASSERT(field.time <= end);
  uint32_t steps = end - std::exchange(field.time, end);
  if (field.mode == Mode::Plume) {
    const uint32_t recorded = std::min(steps, field.plume->lastAge - field.age);
    field.age += recorded;
    field.level = field.plume->levels[field.age];
    steps -= recorded;
    if (steps == 0 || field.plume->lasts) return;
    makeOwnCopy(index);
  }
  for (; steps > 0 && !field.unsettled.empty(); --steps) {
    field.unsettled =
        grid_.around(context_.medium().diffuse(ownLevel(index), supply(index), scratch, field.unsettled));
    field.unmapped.include(field.unsettled);
  }
}

void Fields::catchUp(const Team& team) {
  std::vector<uint32_t> unsettled;
  for (uint32_t index = 0; index < fields_.size(); ++index)
    if (fields_[index].mode == Mode::Own && !fields_[index].isSettled()) unsettled.push_back(index);
  const size_t shares = std::min<size_t>(team.size, unsettled.size());
  scratch_.reshape(team.size, grid_.extent());
  team.forEach(shares, [&](size_t share) {
    for (size_t next = share; next < unsettled.size(); next += shares)
      catchUp(unsettled[next], scratch_[share]);
  });
}

/// Gives an empty field or a plume arrays of its own.
void Fields::makeOwnCopy(size_t index) {
  Field& field = fields_[index];
  std::copy_n(field.level, grid_.extent(), ownLevel(index));
  std::fill_n(supply(index), grid_.extent(), 0.0F);
  if (field.mode == Mode::Plume) {
    for (const Site source : field.plume->sources) supply(index)[source] = context_.chemistry().emission;
    field.unsettled = grid_.interior();
  }
  field.mode = Mode::Own;
  field.level = ownLevel(index);
  field.unmapped = grid_.interior();
}

/// What each site adds to the field in a step. The caller may change it at `sites`.
float* Fields::changeSupply(size_t index, Interval sites) {
  catchUp(index);
  if (fields_[index].mode != Mode::Own) makeOwnCopy(index);
  fields_[index].unsettled.include(grid_.around(sites));
  return supply(index);
}

void Fields::vacate(Site site, uint32_t index) {
  anyVacated_ = true;
  if (index != ir::Program::kAbsent) changeSupply(index, only(site))[site] = 0;
  for (const uint32_t made : made_)
    if (fields_[made].mode == Mode::Own) changeSupply(made, only(site))[site] = 0;
}

const float* Fields::levels(uint32_t index) {
  catchUp(index);
  return fields_[index].level;
}

float Fields::suppliedLevel(uint32_t index, Site site) {
  const float level = levels(index)[site];
  const Field& field = fields_[index];
  if (field.mode == Mode::Own) return std::min(level + supply(index)[site], 1.0F);
  const bool emits = field.mode == Mode::Plume && std::ranges::count(field.plume->sources, site) > 0;
  return emits ? std::min(level + context_.chemistry().emission, 1.0F) : level;
}

void Fields::setLevels(uint32_t index, std::span<const float> values) {
  anyVacated_ = true;  // Nothing is known of how the levels came about.
  changeSupply(index, grid_.interior());
  fields_[index].solePeak = kNoPeak;
  const Size size = context_.tissue().size;
  for (uint32_t y = 0; y < size.height; ++y)
    std::copy_n(&values[size_t{y} * size.width], size.width, ownLevel(index) + grid_.site({0, y}));
}

void Fields::overwrite(uint32_t index, const float* levels) {
  fields_[index].time = now_;
  changeSupply(index, grid_.interior());
  std::copy_n(levels, grid_.extent(), ownLevel(index));
}

bool Fields::readTypeProteinsAreFinal(const Cells& cells) {
  if (typeProteinsEnd_ != kNever) return true;
  const std::vector<CellId> neurons = cells.livingNeurons();
  return std::ranges::all_of(read_, [&](uint32_t index) {
    const Field& field = fields_[index];
    if (!field.isTypeProtein) return true;
    const float* level = levels(index);
    const auto isReached = [&](CellId id) { return level[cells[id].site] > 0; };
    return field.isSettled() || (staysPresent(field) && std::ranges::all_of(neurons, isReached));
  });
}

bool Fields::refresh(const Cells& cells, KernelRows& rows) {
  bool changed = cells.isSpread();
  for (size_t i = watched_.size(); i-- > 0;) {
    const uint32_t index = watched_[i];
    const Field& field = fields_[index];
    catchUp(index);
    if (cells.isSpread()) {
      rows.rebind(field.levelRow, field.level);
      continue;
    }
    float* levels = levelByLane(index);
    changed |=
        context_.medium().sample(field.level, {cells.homes(), cells.lanes().end}, field.presenceOnly, levels);
    if (field.madeRow != ir::kNoRow) continue;

    const bool reachedAll = staysPresent(field) && std::count(levels, levels + cells.neurons(), 0.0F) == 0;
    if (!reachedAll && !field.isSettled()) continue;
    watched_[i] = watched_.back();
    watched_.pop_back();
  }
  return changed;
}

void Fields::deposit(uint32_t index, const Cells& cells, const float* made, Interval chunk,
                     std::vector<Interval>* changed) {
  NEURULA_ASSERT(changed == nullptr || (cells.isSpread() && fields_[index].mode == Mode::Own));
  const float* supplied = fields_[index].mode == Mode::Own ? supply(index) : context_.zeros();
  if (cells.isSpread()) {
    if (!differs(supplied, made, chunk)) return;
    std::copy_n(made, chunk.size(),
                (changed == nullptr ? changeSupply(index, chunk) : supply(index)) + chunk.begin);
    if (changed == nullptr) return;
    changed->resize(fields_.size());
    (*changed)[index].include(chunk);
    return;
  }
  const Site* homes = cells.homes() + chunk.begin;
  for (size_t i = 0; i < chunk.size(); ++i)
    if (made[i] != supplied[homes[i]]) changeSupply(index, only(homes[i]))[homes[i]] = made[i];
}

void Fields::openDeposits() {
  for (const uint32_t index : made_) changeSupply(index, {});
}

void Fields::closeDeposits(std::vector<Interval>& changed) {
  for (size_t index = 0; index < changed.size(); ++index)
    fields_[index].unsettled.include(grid_.around(changed[index]));
  changed.clear();
}

const Site* Fields::uphill(uint32_t index, std::span<const Site> needed) {
  catchUp(index);
  Field& field = fields_[index];
  if (field.mode == Mode::Plume) return field.plume->uphill[field.age];
  if (field.unmapped.empty()) return uphill_[index];
  // Mapping a site costs about as much as mapping a block.
  if (needed.size() * ir::kBlockLanes < field.unmapped.size()) {
    context_.medium().mapUphill(field.level, uphill_[index], needed);
  } else {
    context_.medium().mapUphill(field.level, uphill_[index], std::exchange(field.unmapped, {}));
  }
  return uphill_[index];
}

const Site* Fields::lastingUphill(uint32_t index) {
  catchUp(index);
  return fields_[index].madeRow == ir::kNoRow ? restingUphill(index) : nullptr;
}

const Site* Fields::restingUphill(uint32_t index) {
  Field& field = fields_[index];
  if (!field.isSettled()) return nullptr;
  if (field.mode == Mode::Plume) return field.plume->uphill[field.age];
  context_.medium().mapUphill(field.level, uphill_[index], std::exchange(field.unmapped, {}));
  return uphill_[index];
}

}  // namespace neurula
