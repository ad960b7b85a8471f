#include "toolchain/run.hpp"

#include "compiler/ir/optimise.hpp"
#include "support/text.hpp"
#include "toolchain/embryo/run.hpp"
#include "toolchain/genome_text.hpp"
#include "toolchain/saved_life.hpp"
#include "toolchain/score.hpp"
#include "toolchain/watch.hpp"

namespace neurula {
namespace {

class Run {
 public:
  Run(const Specimen& specimen, const RunRequest& request)
      : module_(specimen.module),
        venue_(specimen.world),
        request_(request),
        engine_(makeEngine(request.engine)) {
    life_.seed = request.options.seed.value_or(0);
    if (!request.load) return;
    life_ = SavedLife::read(*request.load, module_.genome, world());
    if (request.options.seed.value_or(life_.seed) != life_.seed)
      throw Error(fmt::format("this organism has the seed {}, so it cannot go on with another", life_.seed),
                  "leave out `--seed`");
    remark_ = life_.bookmark.steps > 0
                  ? fmt::format("It went on from step {} of its task.", life_.bookmark.steps)
                  : fmt::format("It began this task at the age of {}.", counted(life_.anatomy.steps, "step"));
  }

  /// Only what the trace and the state show is simulated.
  void liveQuickly() {
    const ir::Observed observed = request_.options.state ? ir::Observed::State : ir::Observed::Behaviour;
    const Executable executable(optimise(module_.genome, observed), *engine_, world(), 1);
    RunReport report(world(), request_.options);
    Threads threads(needsTeam(world()) ? request_.threads : 1);
    const Team team = teamOf(threads);
    Nursery nursery(venue_);
    if (team.size > 1) nursery.enlist(&team);
    const Outcome outcome = nursery.live(
        executable, life_.seed, {.observers = report.observers(), .bookmark = &life_.bookmark}, start());
    report.finish(title(), life_.seed, outcome, nursery.organism(), remark_);
  }

  void liveUnderInspection() {
    Inspection inspection(module_.genome, venue_, *engine_);
    std::vector<TraceWriter::Column> columns;
    for (const std::string& request : request_.watched)
      columns.push_back(watch(request, module_, inspection));
    std::optional<OutputFile> pageFile, saveFile;
    if (request_.page) pageFile.emplace(*request_.page);
    if (request_.save) saveFile.emplace(*request_.save);
    RunReport report(world(), request_.options, request_.page == "-" || request_.save == "-",
                     std::move(columns));

    std::vector<Observer*> observers = report.observers();
    std::optional<page::Recording> recording;
    if (pageFile) observers.push_back(&recording.emplace(inspection));
    const Outcome outcome =
        inspection.live(life_.seed, {.observers = observers, .bookmark = &life_.bookmark}, start());

    if (saveFile) {
      life_.anatomy = inspection.organism().anatomy();
      saveFile->write(life_.toText(module_.genome, world()));
      saveFile->commit();
    }
    if (pageFile) {
      writePage(*pageFile, {Path(title()).filename(), life_.seed, textOf(module_)}, outcome, *recording);
      pageFile->commit();
    }
    report.finish(title(), life_.seed, outcome, inspection.organism(), remark_);
  }

 private:
  const World& world() const { return *venue_.world; }
  const std::string& title() const { return module_.root().source->name(); }
  const Anatomy* start() const { return request_.load ? &life_.anatomy : nullptr; }

  const Module& module_;
  Venue venue_;
  const RunRequest& request_;
  std::unique_ptr<Engine> engine_;
  SavedLife life_;
  std::string remark_;
};

}  // namespace

void runLife(const Specimen& specimen, RunRequest request) {
  RunOptions& options = request.options;
  if (!request.watched.empty() && !options.trace) options.trace = "-";
  requireDistinct({options.trace, options.state, request.page, request.save});
  for (const std::optional<Path>& output : {options.trace, options.state, request.page, request.save})
    if (output) specimen.protectFrom(*output);
  for (const std::optional<Path>& output : {options.trace, options.state, request.page})
    if (std::error_code absent;
        output && request.load && std::filesystem::equivalent(*output, *request.load, absent))
      throw Error(fmt::format("writing {} would destroy the saved organism", printable(output->string())),
                  "choose another path");

  if (specimen.embryo) return runEmbryo(specimen, request);
  Run run(specimen, request);
  request.page || request.save || !request.watched.empty() ? run.liveUnderInspection() : run.liveQuickly();
}

}  // namespace neurula
