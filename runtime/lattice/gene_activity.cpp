#include "runtime/lattice/gene_activity.hpp"

#include <bit>
#include <utility>

namespace neurula {
namespace {

struct Firing {
  float strongest;
  bool hasBegun;  ///< Whether the gene fires in a neuron in which it did not a step before.
};

/// Floats that are not negative have the order of their bits, which lets this be a loop over vectors.
Firing surveyFiring(std::span<const float> values, const float* before, const float* isNeuron) {
  int32_t strongest = 0, begun = 0;
  for (size_t i = 0; i < values.size(); ++i) {
    const auto bits = std::bit_cast<int32_t>(values[i] * isNeuron[i]);
    strongest = std::max(strongest, bits);
    begun |= before[i] == 0 ? bits : 0;
  }
  return {std::bit_cast<float>(strongest), begun != 0};
}

}  // namespace

GeneActivity::GeneActivity(const ir::Program& program, size_t recorded, const Grid& grid)
    : program_(program), records_(recorded) {
  values_.reshape(program.geneValues.size(), grid.interior().end);
}

void GeneActivity::note(const Cells& cells, const KernelRows& rows, Interval chunk, uint32_t step) {
  const float* isNeuron = cells.isNeuron() + chunk.begin;
  const CellId* ids = cells.ids() + chunk.begin;
  lanes_.resize(cells.size(), kNoLane);
  bool hasNewCells = false;
  for (uint32_t i = 0, lane = chunk.begin; i < chunk.size(); ++i, ++lane)
    if (isNeuron[i] != 0) hasNewCells |= std::exchange(lanes_[ids[i]], lane) != lane;

  for (size_t gene = 0; gene < records_.size(); ++gene) {
    Record& record = records_[gene];
    record.firedIn.resize(cells.size());
    if (chunk.begin == cells.lanes().begin) record.strongest = 0;
    const std::span<const float> values(rows[program_.geneValues[gene]], chunk.size());
    const auto [strongest, hasBegun] = surveyFiring(values, values_[gene] + chunk.begin, isNeuron);
    if (strongest == 0) continue;
    if (record.cells == 0) record.firstStep = step;
    record.lastStep = step;
    record.strongest = std::max(record.strongest, strongest);
    if (!hasBegun && !hasNewCells) continue;
    for (size_t i = 0; i < values.size(); ++i) {
      if (values[i] * isNeuron[i] == 0 || record.firedIn[ids[i]]) continue;
      record.firedIn[ids[i]] = true;
      ++record.cells;
    }
  }
  for (size_t gene = 0; gene < program_.geneValues.size(); ++gene)
    std::copy_n(rows[program_.geneValues[gene]], chunk.size(), values_[gene] + chunk.begin);
}

void GeneActivity::noteBirth(CellId daughter, CellId mother, const ir::Program::Chance& command,
                             uint32_t occurrence, uint32_t step) {
  births_.resize(daughter + 1);
  for (const uint32_t gene : program_.genesOf(command))
    if (value(gene, mother) > 0 && occurrence-- == 0) births_[daughter] = {mother, step, gene};
}

std::optional<float> GeneActivity::value(uint32_t gene, CellId cell) const {
  if (cell >= std::ssize(lanes_) || lanes_[cell] == kNoLane) return std::nullopt;
  return values_[gene][lanes_[cell]];
}

std::optional<GeneActivity::Birth> GeneActivity::birthOf(CellId cell) const {
  return cell < std::ssize(births_) ? births_[cell] : std::nullopt;
}

}  // namespace neurula
