#include "runtime/lattice/activity.hpp"

#include "runtime/simd/targets.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/activity.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

Activity::Findings inspectRows(std::span<const ir::Row> stateRows, std::span<const ir::Row> chanceRows,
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

Activity::Activity(const TissueContext& context)
    : inspect_(NEURULA_SIMD_SELECT(context.simdLevel(), inspectRows)) {}

void Activity::reset(const ir::Program& program) {
  stateRows_.assign({ir::Program::kActivationRow, ir::Program::kTransmitterRow});
  for (const ir::Program::Protein& protein : program.proteins) stateRows_.push_back(protein.level);
  before_.reshape(1, stateRows_.size() * kMostLanes);

  chanceRows_ = program.occurrences;
  std::ranges::sort(chanceRows_);
  chanceRows_.erase(std::ranges::unique(chanceRows_).begin(), chanceRows_.end());
}

}  // namespace neurula
#endif
