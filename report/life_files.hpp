// The machine-readable records of a life. Every number in them reads back to the same bits.
#pragma once

#include "runtime/world/life.hpp"
#include "support/files.hpp"

namespace neurula {

/// Writes a CSV row after each step.
class TraceWriter final : public Observer {
 public:
  TraceWriter(OutputFile& file, const World& world);
  void observe(const Step& step) override;

 private:
  OutputFile& file_;
  fmt::memory_buffer row_;
};

/// JSON.
void writeState(OutputFile& file, const Snapshot& snapshot);

/// A path as a CSV cell that a spreadsheet will not take for a formula.
std::string pathCell(std::string path);

}  // namespace neurula
