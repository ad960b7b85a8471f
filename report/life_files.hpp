// The machine-readable records of a life. Every number in them reads back to the same bits.
#pragma once

#include <functional>

#include "runtime/lattice_life/life.hpp"
#include "support/files.hpp"

namespace neurula {

/// Writes a CSV row after each step.
class TraceWriter final : public Observer {
 public:
  /// A column after the usual ones. Its cell is empty where there is no value.
  struct Column {
    std::string name;
    std::function<std::optional<float>(const Snapshot&)> read;
  };

  TraceWriter(OutputFile& file, const LatticeWorld& world, std::vector<Column> extra);
  void observe(const Step& step) override;

 private:
  OutputFile& file_;
  std::vector<Column> extra_;
  fmt::memory_buffer row_;
};

/// JSON.
void writeState(OutputFile& file, const Snapshot& snapshot);

/// A path as a CSV cell that a spreadsheet will not take for a formula.
std::string pathCell(std::string path);

}  // namespace neurula
