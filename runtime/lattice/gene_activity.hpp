#pragma once

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// Records where and when genes fire. It needs a program that was lowered with its genes' values exposed.
class GeneActivity {
 public:
  struct Record {
    std::vector<bool> firedIn;  ///< By cell id.
    uint32_t cells = 0;         ///< How many it has fired in.
    uint32_t firstStep = 0;
    uint32_t lastStep = 0;
  };

  explicit GeneActivity(size_t genes) : records_(genes) {}

  /// The organism calls it after each run of the kernel.
  void note(const ir::Program& program, const Cells& cells, const KernelRows& rows, Interval chunk,
            uint32_t step);

  std::span<const Record> records() const { return records_; }

 private:
  std::vector<Record> records_;
};

}  // namespace neurula
