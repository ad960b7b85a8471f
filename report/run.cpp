#include "report/run.hpp"

#include "report/life_files.hpp"
#include "report/timeline.hpp"
#include "report/tissue_picture.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

std::string summarise(const Outcome& outcome) {
  const std::string score = outcome.scoredSteps == 0
                                ? "no step was scored"
                                : fmt::format("fitness {:.4f} over {}", outcome.fitness,
                                              counted(outcome.scoredSteps, "scored step"));
  return fmt::format("{} and {} after {}; {}\n", counted(outcome.neurons, "neuron"),
                     counted(outcome.synapses, "synapse"), counted(outcome.steps, "step"), score);
}

}  // namespace

Outcome runAndReport(std::string_view title, const Executable& executable, std::shared_ptr<const World> world,
                     const RunOptions& options) {
  if (options.trace && options.state &&
      options.trace->lexically_normal() == options.state->lexically_normal())
    throw Error("the trace and the state cannot go to the same place");
  // Both are opened first, so that a bad path costs no long life.
  std::optional<OutputFile> traceFile;
  std::optional<OutputFile> stateFile;
  if (options.trace) traceFile.emplace(*options.trace);
  if (options.state) stateFile.emplace(*options.state);

  const Terminal terminal = Terminal::of(stdout);
  std::optional<TraceWriter> trace;
  std::optional<Timeline> timeline;
  std::vector<Observer*> observers;
  if (traceFile) observers.push_back(&trace.emplace(*traceFile, *world));
  if (options.trace != "-" && options.state != "-") observers.push_back(&timeline.emplace(*world, terminal));

  const Size size = world->tissue.size;
  Nursery nursery{Venue(std::move(world))};
  const Outcome outcome = nursery.live(executable, options.seed, {observers});
  const Snapshot snapshot = nursery.organism().snapshot();
  if (stateFile) {
    writeState(*stateFile, snapshot);
    stateFile->flush();
  }
  if (traceFile) traceFile->commit();
  if (stateFile) stateFile->commit();
  if (timeline) {
    const std::string bars = timeline->draw();
    writeFile("-", fmt::format("{}, {}x{}, seed {}\n{}\n{}{}{}",
                               terminal.paint(printable(title), Terminal::Style::Strong), size.width,
                               size.height, options.seed, summarise(outcome),
                               drawTissue(snapshot, size, terminal), bars.empty() ? "" : "\n", bars));
  }
  return outcome;
}

}  // namespace neurula
