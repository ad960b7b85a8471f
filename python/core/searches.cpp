#include "python/core/bindings.hpp"
#include "toolchain/experiment/replicates.hpp"
#include "toolchain/search/ancestors_rows.hpp"
#include "toolchain/search/evolve.hpp"
#include "toolchain/search/own_fitness.hpp"
#include "toolchain/search/population.hpp"

namespace neurula::python {
namespace {

/// `judge` must outlive it. What that raises ends the run at its last checkpoint.
std::shared_ptr<const OwnFitness> ownFitnessOf(const py::function& judge, std::optional<double> goal) {
  const auto call = [&judge](LivedOrganism lived) {
    const py::gil_scoped_acquire gil;
    const py::ssize_t actuators = lived.world.tissue.actuators;
    const Levels outputs({actuators, actuators == 0 ? 1 : std::ssize(lived.outputs) / actuators},
                         lived.outputs.data());
    const double ofTask =
        lived.outcome.scoredSteps > 0 ? lived.outcome.fitness : std::numeric_limits<double>::quiet_NaN();
    return judge(ir::Genome(lived.genome), WorldHandle{lived.world.shared_from_this()}, std::move(lived.life),
                 outputs, ofTask)
        .cast<double>();
  };
  return std::make_shared<OwnFitness>(OwnFitness{call, goal});
}

/// The islands' states, and whether they are of version 1. It refuses a store that is damaged.
py::tuple readIslands(const std::string& store) {
  const StoredPopulation population = StoredPopulation::read(store);
  py::list islands;
  for (const evolve::Bytes& island : population.islands) islands.append(py::bytes(island));
  return py::make_tuple(islands, population.isOfVersion1);
}

std::vector<std::string> genomesOnIslands(evolve::StoredSettings settings, std::vector<evolve::Bytes> islands,
                                          bool isOfVersion1) {
  return StoredPopulation{std::move(settings), std::move(islands), isOfVersion1}.genomes();
}

EvolveRequest searchRequestOf(const std::string& folder, bool resume, const WorldPlan* plan,
                              const std::map<std::string, std::string>& settings,
                              const std::optional<std::string>& method, std::optional<uint64_t> seed,
                              std::optional<uint32_t> islands, std::vector<ir::Genome> ancestors,
                              std::optional<uint64_t> maxLives, uint32_t threads, std::string_view engine,
                              const std::optional<std::string>& queue) {
  EvolveRequest request{
      .folder = folder,
      .resume = resume,
      .worldFile = plan == nullptr ? nullptr : plan->file,
      .scenario = plan == nullptr ? "" : plan->scenario,
      .world =
          (plan == nullptr ? Setup() : plan->changes).overriddenBy({.settings = assignmentsOf(settings)}),
      .method = method,
      .seed = seed,
      .islands = islands,
      .ancestors = std::move(ancestors),
      .maxLives = maxLives,
      .threads = threads,
      .engine = parseEngineKind(engine)};
  if (queue) request.queue = evolve::QueueAddress::parse(*queue);
  return request;
}

/// What `onProgress` or `onNotice` raises stops the run as Ctrl-C does, and then comes out here.
void evolveIn(EvolveRequest request, const std::optional<py::function>& judge, std::optional<double> goal,
              const std::optional<py::function>& onProgress, const py::function& onNotice) {
  if (judge) request.fitness = ownFitnessOf(*judge, goal);
  interruptibly([&](std::atomic<bool>& stop) {
    std::exception_ptr raised;
    const auto call = [&](const py::function& function, const auto&... arguments) {
      const py::gil_scoped_acquire gil;
      try {
        if (!stop) function(arguments...);
      } catch (const py::error_already_set&) {
        raised = std::current_exception();
        stop = true;
      }
    };
    const auto show = [&](const EvolveProgress& progress) {
      if (!onProgress) return;
      std::map<std::string, double> workers;
      for (const auto& [name, rate] : progress.workers.value_or(std::vector<evolve::WorkerRate>()))
        workers[name] = rate;
      call(*onProgress, progress.lives, progress.maxLives, progress.livesPerSecond,
           progress.bestFitness.value_or(std::numeric_limits<double>::quiet_NaN()), workers);
    };
    runEvolution(request, stop, {show, [&](const std::string& sentence) { call(onNotice, sentence); }});
    if (raised) std::rethrow_exception(raised);
  });
}

/// Returns the runs' folders, in the order of their seeds.
py::list replicateIn(const EvolveRequest& request, std::optional<uint32_t> runs,
                     const py::function& onNotice) {
  const auto notify = [&](const std::string& sentence) {
    const py::gil_scoped_acquire gil;
    onNotice(sentence);
  };
  interruptibly([&](std::atomic<bool>& stop) { runReplicates(request, runs, stop, {.onNotice = notify}); });
  const ExperimentManifest manifest = ExperimentManifest::read(request.folder);
  py::list folders;
  for (const uint64_t seed : manifest.seeds()) folders.append(py::bytes(manifest.folderOf(seed).string()));
  return folders;
}

}  // namespace

void bindSearches(py::module_& core) {
  py::class_<EvolveRequest>(core, "SearchRequest")
      .def(py::init(&searchRequestOf))
      .def("add_rows_of_worlds",
           [](EvolveRequest& request, const std::vector<const WorldPlan*>& plans) {
             for (const WorldPlan* plan : plans) addRowsOfAncestor(request, plan->setup);
           })
      .def("add_rows_of_genome_files", [](EvolveRequest& request, const std::vector<std::string>& genomes) {
        addRowsOfAncestors(request, std::vector<Path>(genomes.begin(), genomes.end()));
      });
  core.def("evolve", evolveIn);
  core.def("replicate", replicateIn);
  core.def("read_islands", readIslands);
  core.def("genomes_on_islands", genomesOnIslands);
}

}  // namespace neurula::python
