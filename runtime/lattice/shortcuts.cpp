#include "runtime/lattice/shortcuts.hpp"

#include <utility>

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/shortcuts.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// Compares the neurons' state with its copy in `before`, which it then updates.
Shortcuts::Findings inspectRows(std::span<const ir::Row> stateRows, std::span<const ir::Row> chanceRows,
                                const KernelRows& kernelRows, size_t lanes, float* before) {
  float* const* rows = kernelRows.table();
  Floats changes = hn::Zero(kFloats);
  Floats chances = hn::Zero(kFloats);
  for (size_t lane = 0; lane < lanes; lane += kLanes) {
    const Mask isNeuron = positive(load(rows[ir::Program::kNeuronRow] + lane));
    for (const ir::Row row : stateRows) {
      const Floats state = load(rows[row] + lane);
      changes = hn::Or(changes, hn::IfThenElseZero(isNeuron, hn::Xor(state, load(before))));
      store(state, before);
      before += kLanes;
    }
    for (const ir::Row row : chanceRows)
      chances = hn::Or(chances, hn::IfThenElseZero(isNeuron, load(rows[row] + lane)));
  }
  return {anyBitSet(changes), anyBitSet(chances)};
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

// Large organisms are seldom at rest, so looking at them would cost more than it saves. Segmented ones are
// the exception, since their inputs are held for as long as the slowest signal might need to cross the
// tissue.
Shortcuts::Shortcuts(const TissueContext& context)
    : mostLanesInspected_(context.tissue().isSegmented() ? context.grid().interior().size()
                                                         : 4 * ir::kBlockLanes),
      inspect_(NEURULA_SIMD_SELECT(context.simdLevel(), inspectRows)) {}

void Shortcuts::reset(const ir::Program& program, bool isMortal) {
  program_ = &program;
  isMortal_ = isMortal;
  isAdult_ = false;
  fertileContexts_ = 0;
  for (const ir::Program::Chance& birth : program.births) fertileContexts_ |= birth.expressedIn;
  canDivide_ = !program.births.empty();
  earlyBirthsOver_ = false;
  hadNewborns_ = true;
  noteChangedCells();

  stateRows_.assign({ir::Program::kActivationRow, ir::Program::kTransmitterRow});
  for (const ir::Program::Protein& protein : program.proteins) stateRows_.push_back(protein.level);
  previousState_.reshape(1, stateRows_.size() * mostLanesInspected_);

  chanceRows_ = program.occurrences;
  std::ranges::sort(chanceRows_);
  chanceRows_.erase(std::ranges::unique(chanceRows_).begin(), chanceRows_.end());
}

void Shortcuts::noteExpression(const Cells& cells, const KernelRows& rows, Interval chunk, bool alwaysRun) {
  Findings findings;
  if (!cells.isSpread() && cells.lanes().end <= mostLanesInspected_)
    findings = inspect_(stateRows_, chanceRows_, rows, chunk.size(),
                        previousState_[0] + stateRows_.size() * chunk.begin);
  // A newborn has no previous state to be compared with.
  const bool hadNewCells = std::exchange(cellsChanged_, false);
  const bool earlierAtRest = chunk.begin == cells.lanes().begin || genesAtRest_;
  genesAtRest_ = earlierAtRest && !findings.stateChanged && !hadNewCells && !alwaysRun;
  anyChanceExpressed_ = findings.anyChanceExpressed;
}

void Shortcuts::noteSharedExpression() {
  cellsChanged_ = genesAtRest_ = false;
  anyChanceExpressed_ = true;
}

bool Shortcuts::reviewFertility(const Cells& cells, CellId firstDaughter) {
  hadNewborns_ = firstDaughter < cells.size();
  bool anyEarlyBirth = false;
  for (CellId id = firstDaughter; id < cells.size(); ++id)
    anyEarlyBirth |= !program_->types[cells[id].type].bornLate;
  const bool earlyBirthsEnd = !anyEarlyBirth && !std::exchange(earlyBirthsOver_, true);
  if (earlyBirthsEnd) canDivide_ &= std::ranges::any_of(program_->types, &ir::Program::NeuronType::bornLate);
  if (canDivide_ && !isMortal_) canDivide_ = anyFertileNeuronHasRoom(cells, firstDaughter);
  return earlyBirthsEnd;
}

// The youngest neurons are the likeliest to have room, so the search begins with them.
bool Shortcuts::anyFertileNeuronHasRoom(const Cells& cells, CellId firstDaughter) const {
  for (CellId id = cells.size() - 1; id >= cells.firstNeuron(); --id) {
    const Cells::Cell& cell = cells[id];
    if (!cell.isAlive() || cells.room()[cell.lane] == 0) continue;
    // A daughter counts as fertile, so that this is asked again after her first step.
    if (id >= firstDaughter || (program_->types[cell.type].contexts & fertileContexts_ & ir::kMature) != 0)
      return true;
  }
  return false;
}

}  // namespace neurula
#endif
