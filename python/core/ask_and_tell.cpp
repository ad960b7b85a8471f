#include "evolve/lattice/ask_and_tell.hpp"

#include "python/core/bindings.hpp"
#include "toolchain/search/own_fitness.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula::python {
namespace {

using evolve::AskAndTell;

/// What Python holds a search by. The GIL is held throughout each call, and so guards it.
struct AskAndTellHandle {
  explicit AskAndTellHandle(SearchPlan itsPlan) : plan(std::move(itsPlan)), search(plan.problem(), *engine) {}

  SearchPlan plan;
  std::unique_ptr<Engine> engine = makeEngine(EngineKind::Interpreter);
  AskAndTell search;
};

std::unique_ptr<AskAndTellHandle> startAskAndTell(const WorldPlan& world,
                                                  const std::map<std::string, std::string>& settings,
                                                  uint64_t seed, std::vector<ir::Genome> ancestors) {
  EvolveRequest request{.worldFile = world.file,
                        .scenario = world.scenario,
                        .world = world.changes.overriddenBy({.settings = assignmentsOf(settings)}),
                        .seed = seed,
                        .ancestors = std::move(ancestors)};
  // With no task, the caller's errors may speak of anything in an organism.
  if (!world.setup.task) request.fitness = std::make_shared<OwnFitness>();
  SearchPlan plan = SearchPlan::forNewRun(request);
  if (plan.model().id() != ir::Model::Lattice) throw Error("`Search` is for the lattice model");
  plan.makeSearch(*makeEngine(EngineKind::Interpreter));  // It refuses settings that do not go together.
  return std::make_unique<AskAndTellHandle>(std::move(plan));
}

void tellErrors(AskAndTellHandle& handle,
                const py::array_t<double, py::array::c_style | py::array::forcecast>& errors) {
  handle.search.tell({errors.data(), static_cast<size_t>(errors.size())}, errors.shape(1));
}

std::optional<std::pair<ir::Genome, float>> bestOf(const AskAndTellHandle& handle) {
  const std::optional<evolve::JudgedGenome>& best = handle.search.best();
  return best ? std::optional(std::pair(best->genome, best->error)) : std::nullopt;
}

}  // namespace

void bindAskAndTell(py::module_& core) {
  using Handle = AskAndTellHandle;
  py::class_<Handle>(core, "Search")
      .def(py::init(&startAskAndTell))
      .def("world", [](const Handle& handle) { return handle.plan.toStore().at("world"); })
      .def("ask", [](Handle& handle, size_t count) { return GenomeList{handle.search.ask(count)}; })
      .def("tell", tellErrors)
      .def("told", [](const Handle& handle) { return handle.search.told(); })
      .def("best", bestOf)
      .def("population", [](const Handle& handle) { return GenomeList{handle.search.population()}; })
      .def("save", [](const Handle& handle) { return py::bytes(handle.search.save()); })
      .def("restore", [](Handle& handle, std::string_view saved) { handle.search.restore(saved); });
}

}  // namespace neurula::python
