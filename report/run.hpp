#pragma once

#include "report/life_files.hpp"
#include "report/run_options.hpp"
#include "report/timeline.hpp"
#include "runtime/lattice_life/wiring_watch.hpp"

namespace neurula {

/// "4 neurons and 8 synapses after 435 steps; fitness 0.9996 over 30 scored steps".
std::string summarise(const Outcome& outcome, const Organism& organism);
/// A sentence for a life that was scored while it was still wiring itself up.
std::string describe(const WiringTimes& overlap);

/// Watches one life, and writes the files that are asked for. Unless one of them is standard output, it
/// prints a summary there, with the tissue and the outputs over time.
class RunReport {
 public:
  /// The files are opened here, so that a bad path costs no long life. `world` must outlive it.
  RunReport(const LatticeWorld& world, const RunOptions& options, bool isSilent = false,
            std::vector<TraceWriter::Column> watched = {});
  RunReport(const RunReport&) = delete;
  RunReport& operator=(const RunReport&) = delete;

  std::vector<Observer*> observers();
  /// `remark` is a line for the summary, or empty.
  void finish(std::string_view title, uint64_t seed, const Outcome& outcome, const Organism& organism,
              std::string_view remark = {});

 private:
  const LatticeWorld& world_;
  Terminal terminal_ = Terminal::of(stdout);
  std::optional<OutputFile> traceFile_, stateFile_;
  std::optional<TraceWriter> trace_;
  std::optional<Timeline> timeline_;
  WiringWatch wiring_;
};

}  // namespace neurula
