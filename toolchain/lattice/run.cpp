#include "toolchain/lattice/run.hpp"

#include "compiler/ir/optimise.hpp"
#include "report/page/lattice_page.hpp"
#include "report/run.hpp"
#include "support/parallel.hpp"
#include "support/text.hpp"
#include "toolchain/lattice/saved_life.hpp"
#include "toolchain/lattice/watch.hpp"
#include "toolchain/model/genome_text.hpp"

namespace neurula {
namespace {

class Run {
 public:
  Run(const Specimen& specimen, const RunRequest& request)
      : module_(specimen.module),
        scenario_(specimen.scenario),
        world_(asLattice(*specimen.world)),
        request_(request),
        engine_(makeEngine(request.engine)) {
    life_.seed = request.options.seed.value_or(0);
    if (!request.load) return;
    life_ = SavedLife::read(*request.load, module_.genome, world());
    if (request.options.seed.value_or(life_.seed) != life_.seed)
      throw Error(fmt::format("this organism has the seed {}, so it cannot go on with another", life_.seed),
                  "leave out `--seed`");
    remark_ = life_.position.steps > 0
                  ? fmt::format("It went on from step {} of its task.", life_.position.steps)
                  : fmt::format("It began this task at the age of {}.", counted(life_.state.steps, "step"));
  }

  /// Only what the trace and the state show is simulated.
  void liveQuickly() {
    const ir::Observed observed = request_.options.state ? ir::Observed::State : ir::Observed::Behaviour;
    const LatticeExecutable executable(optimise(module_.genome, observed), *engine_, world(), 1);
    RunReport report(world(), request_.options);
    Threads threads(world().sharesLifeAmongThreads() ? request_.threads : 1);
    LatticeSimulator simulator(
        world_, {.threads = threads.count(), .parallelFor = std::bind_front(&Threads::share, &threads)});
    const Outcome outcome = simulator.live(
        executable, life_.seed,
        {.observers = report.observers(), .position = &life_.position, .observed = observed}, start());
    report.finish(title(), life_.seed, outcome, simulator.organism(), remark_);
  }

  void liveUnderInspection() {
    Inspection inspection(module_.genome, world_, *engine_);
    std::vector<TraceWriter::Column> columns;
    for (const std::string& request : request_.watched)
      columns.push_back(watch(request, module_, inspection));
    std::optional<OutputFile> pageFile, saveFile;
    if (request_.page) pageFile.emplace(*request_.page);
    if (request_.save) saveFile.emplace(*request_.save, request_.load);
    RunReport report(world(), request_.options, request_.page == "-" || request_.save == "-",
                     std::move(columns));

    std::vector<Observer*> observers = report.observers();
    std::optional<page::Recording> recording;
    if (pageFile) observers.push_back(&recording.emplace(inspection, life_.seed));
    const Outcome outcome =
        inspection.live(life_.seed, {.observers = observers, .position = &life_.position}, start());

    if (saveFile) {
      life_.state = inspection.organism().state();
      saveFile->write(life_.toText(module_.genome, world()));
      saveFile->commit();
    }
    if (pageFile) {
      writePage(*pageFile, {Path(title()).filename(), life_.seed, textOf(module_), {}, scenario_},
                module_.genome, outcome, *recording);
      pageFile->commit();
    }
    report.finish(title(), life_.seed, outcome, inspection.organism(), remark_);
  }

 private:
  const LatticeWorld& world() const { return *world_; }
  const std::string& title() const { return module_.root().source->name(); }
  const OrganismState* start() const { return request_.load ? &life_.state : nullptr; }

  const Module& module_;
  std::string scenario_;
  std::shared_ptr<const LatticeWorld> world_;
  const RunRequest& request_;
  std::unique_ptr<Engine> engine_;
  SavedLife life_;
  std::string remark_;
};

}  // namespace

void runLattice(const Specimen& specimen, RunRequest request) {
  if (!request.watched.empty() && !request.options.trace) request.options.trace = "-";
  Run run(specimen, request);
  if (request.page || request.save || !request.watched.empty()) {
    run.liveUnderInspection();
  } else {
    run.liveQuickly();
  }
}

}  // namespace neurula
