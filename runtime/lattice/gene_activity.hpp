#pragma once

#include <optional>

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// Records where and when genes fire, and which gave birth to each cell.
class GeneActivity {
 public:
  struct Record {
    std::vector<bool> firedIn;  ///< By cell id.
    uint32_t cells = 0;         ///< How many it has fired in.
    uint32_t firstStep = 0;
    uint32_t lastStep = 0;
    float strongest = 0;  ///< Its highest value in the latest step.
  };

  struct Birth {
    CellId mother;
    uint32_t step;
    uint32_t gene;
  };

  /// `program` must have its genes' values exposed. Only the first `recorded` genes get a record.
  GeneActivity(const ir::Program& program, size_t recorded, const Grid& grid);

  /// The organism calls these: the first after each run of the kernel.
  void note(const Cells& cells, const KernelRows& rows, Interval chunk, uint32_t step);
  void noteBirth(CellId daughter, CellId mother, const ir::Program::Chance& command, uint32_t occurrence,
                 uint32_t step);

  std::span<const Record> records() const { return records_; }
  /// In the latest step, and nothing for a cell that has not read its genes yet.
  std::optional<float> value(uint32_t gene, CellId cell) const;
  /// Nothing for a cell that was there before recording began.
  std::optional<Birth> birthOf(CellId cell) const;

 private:
  static constexpr uint32_t kNoLane = ~uint32_t{0};

  const ir::Program& program_;
  std::vector<Record> records_;
  LaneTable<float> values_;      ///< By gene and lane.
  std::vector<uint32_t> lanes_;  ///< By id: where its values are.
  std::vector<std::optional<Birth>> births_;
};

}  // namespace neurula
