#include "evolve/store/store.hpp"
#include "python/core/bindings.hpp"
#include "toolchain/search/evolve.hpp"

namespace neurula::python {
namespace {

/// What `onProgress` or `onNotice` raises stops the run as Ctrl-C does, and then comes out here.
void evolveIn(const std::string& folder, bool resume, const WorldPlan* plan,
              const std::map<std::string, std::string>& settings, const std::optional<std::string>& method,
              std::optional<uint64_t> seed, std::optional<uint32_t> islands,
              std::optional<ir::Genome> ancestor, std::optional<uint64_t> maxLives, uint32_t threads,
              std::string_view engine, const std::optional<std::string>& queue,
              const std::optional<py::function>& onProgress, const py::function& onNotice) {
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
      .ancestor = std::move(ancestor),
      .maxLives = maxLives,
      .threads = threads,
      .engine = parseEngineKind(engine)};
  if (queue) request.queue = evolve::QueueAddress::parse(*queue);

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

}  // namespace

void bindSearches(py::module_& core) {
  core.def("evolve", evolveIn);
  core.def("verify_store", [](const std::string& path) { evolve::Store(path).progress(); });
}

}  // namespace neurula::python
