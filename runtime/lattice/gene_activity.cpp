#include "runtime/lattice/gene_activity.hpp"

namespace neurula {

void GeneActivity::note(const ir::Program& program, const Cells& cells, const KernelRows& rows,
                        Interval chunk, uint32_t step) {
  const float* isNeuron = cells.isNeuron() + chunk.begin;
  const CellId* ids = cells.ids() + chunk.begin;
  for (size_t gene = 0; gene < records_.size(); ++gene) {
    Record& record = records_[gene];
    record.firedIn.resize(cells.size());
    const float* values = rows[program.geneValues[gene]];
    for (size_t i = 0; i < chunk.size(); ++i) {
      if (values[i] * isNeuron[i] == 0) continue;
      if (record.cells == 0) record.firstStep = step;
      record.lastStep = step;
      if (!record.firedIn[ids[i]]) ++record.cells;
      record.firedIn[ids[i]] = true;
    }
  }
}

}  // namespace neurula
