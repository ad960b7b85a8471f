#include "report/run.hpp"

#include "report/tissue_picture.hpp"
#include "runtime/data/data_task.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

std::string describeReturn(const Outcome& outcome, const LatticeWorld& world) {
  const std::string subject =
      world.trials() > 1 ? fmt::format("mean return of {}", counted(world.trials(), "episode")) : "return";
  const std::string goal =
      world.goal.meanReturn ? fmt::format(", and the goal is {:g}", *world.goal.meanReturn) : "";
  return fmt::format("The {} was {:g}{}.", subject, outcome.totalReward, goal);
}

std::string describePredictions(const Outcome& outcome, const DataTask& task) {
  return fmt::format("The {} was {:.4f} on the training rows, and {:.4f} on those of them that validate.",
                     task.data()->encoding().hasClasses() ? "accuracy" : "R²",
                     outcome.measures[DataTask::kScore], outcome.measures[DataTask::kValidationScore]);
}

}  // namespace

std::string summarise(const Outcome& outcome, const Organism& organism) {
  const std::string score = outcome.scoredSteps == 0
                                ? "no step was scored"
                                : fmt::format("fitness {:.4f} over {}", outcome.fitness,
                                              counted(outcome.scoredSteps, "scored step"));
  return fmt::format("{} and {} after {}; {}", counted(outcome.neurons, "neuron"),
                     counted(outcome.synapses, "synapse"), counted(organism.age(), "step"), score);
}

std::string describe(const WiringTimes& overlap) {
  return fmt::format("Scoring began at step {}, before wiring ended at step {}.", overlap.firstScored,
                     overlap.lastWired);
}

RunReport::RunReport(const LatticeWorld& world, const RunOptions& options, bool isSilent,
                     std::vector<TraceWriter::Column> watched)
    : world_(world) {
  if (options.trace) traceFile_.emplace(*options.trace);
  if (options.state) stateFile_.emplace(*options.state);
  if (traceFile_) trace_.emplace(*traceFile_, world, std::move(watched));
  if (!isSilent && options.trace != "-" && options.state != "-") timeline_.emplace(world, terminal_);
}

std::vector<Observer*> RunReport::observers() {
  std::vector<Observer*> observers;
  if (trace_) observers.push_back(&*trace_);
  if (timeline_) observers.insert(observers.end(), {&*timeline_, &wiring_});
  return observers;
}

void RunReport::finish(std::string_view title, uint64_t seed, const Outcome& outcome,
                       const Organism& organism, std::string_view remark) {
  const Snapshot snapshot = organism.snapshot();
  if (stateFile_) {
    writeState(*stateFile_, snapshot);
    stateFile_->flush();
  }
  if (traceFile_) traceFile_->commit();
  if (stateFile_) stateFile_->commit();
  if (!timeline_) return;

  const Size size = organism.context().tissue().size;
  std::string text =
      fmt::format("{}, {}x{}, seed {}\n", terminal_.paint(printable(title), Terminal::Style::Strong),
                  size.width, size.height, world_.growthSeed(seed));
  if (!remark.empty()) text += fmt::format("{}\n", remark);
  text += summarise(outcome, organism) + '\n';
  if (world_.goal.isEpisodic) text += describeReturn(outcome, world_) + '\n';
  if (world_.data) text += describePredictions(outcome, *world_.data) + '\n';
  if (!organism.context().tissue().injuries.empty())
    text += fmt::format("Injuries removed {}, and {} grew afterwards.\n",
                        counted(organism.neuronsInjured(), "neuron"), withCommas(organism.neuronsRegrown()));
  if (const auto overlap = wiring_.lateWiring())
    text += terminal_.paint(describe(*overlap), Terminal::Style::Caution) + '\n';
  text += '\n' + drawTissue(snapshot, size, terminal_);
  if (const std::string bars = timeline_->draw(); !bars.empty()) text += '\n' + bars;
  writeFile("-", text);
}

}  // namespace neurula
