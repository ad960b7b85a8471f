#include "cli/commands/replicates.hpp"

#include "cli/commands/common.hpp"
#include "cli/commands/progress_line.hpp"
#include "support/text.hpp"
#include "toolchain/experiment/comparison.hpp"
#include "toolchain/experiment/replicates.hpp"

namespace neurula::cli {

Exit performReplicates(const EvolveRequest& request, std::optional<uint32_t> runs) {
  ProgressLine line;
  const auto show = [&](const ReplicatesProgress& progress) {
    line.show(fmt::format("{} of {} ended, {} solved, {}", progress.ended, counted(progress.runs, "run"),
                          progress.solved, counted(progress.lives, "life", "lives")),
              progress.ended, progress.runs);
  };
  const auto [experiment, runsTable, curvesTable] = runReplicates(
      request, runs, catchInterruptions(), {show, [&](const std::string& sentence) { line.say(sentence); }});
  line.clear();

  const size_t unfinished = experiment.count(RunRecord::Ending::Unfinished);
  const std::string outcome =
      unfinished == 0 ? describeComparison(compareExperiments({&experiment, 1})) + '\n'
                      : fmt::format("Stopped with {} of {} unfinished. `--resume` goes on from here.\n",
                                    unfinished, counted(experiment.runs.size(), "run"));
  writeFile("-", fmt::format("{}The runs are in {}, and their curves in {}.\n", outcome,
                             printable(runsTable.string()), printable(curvesTable.string())));
  return unfinished == 0 ? Exit::Success : Exit::Findings;
}

}  // namespace neurula::cli
