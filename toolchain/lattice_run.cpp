#include "evolve/lattice/lattice_search.hpp"
#include "toolchain/run_settings.hpp"

namespace neurula {
namespace {

class LatticeRun final : public RunSettings {
 public:
  LatticeRun(const Setup& base, const EvolveRequest& request)
      : problem_{.method = request.method.value_or(evolve::Method::Lexicase),
                 .seed = request.seed.value_or(0),
                 .ancestor = request.ancestor},
        islands_(request.islands.value_or(8)) {
    if (problem_.method == evolve::Method::Direct) throw Error("the method `direct` is for the embryo model");
    if (problem_.ancestor && problem_.ancestor->model() != ir::Model::Lattice)
      throw Error("the genome to start from is an embryo's, and the task is for the lattice");
    const Setup changes = splitSettings<Chemistry>(request.world, problem_.settings);
    const ir::Periphery named = problem_.ancestor ? namedPeriphery(*problem_.ancestor) : ir::Periphery();
    const Setup setup = base.overriddenBy(changes);
    problem_.world = std::make_shared<World>(resolve(setup, named));
    hasCustomTask_ = setup.task && setup.task->custom;
  }

  uint32_t islands() const override { return islands_; }
  uint64_t defaultBudget() const override { return 5'000'000; }
  std::unique_ptr<evolve::Search> makeSearch(const Engine& engine) const override {
    return makeLatticeSearch(problem_, engine);
  }

  evolve::Store::Settings toStore() const override {
    const World& world = *problem_.world;
    evolve::Store::Settings stored{
        {"method", std::string(nameOf(problem_.method))},
        {"seed", fmt::to_string(problem_.seed)},
        {"islands", fmt::to_string(islands_)},
        {"world", toToml(world)},
        // The world's parts again, for people to query, and so that a change to one can be refused by name.
        {"size", fmt::format("{}x{}", world.tissue.size.width, world.tissue.size.height)},
        {"task_steps", fmt::to_string(world.steps)},
        {"task", world.task->toToml()},
        {"injuries", toToml(world.tissue.injuries)},
    };
    if (problem_.ancestor) stored["from"] = print(*problem_.ancestor);
    store(problem_.settings, stored);
    store(world.tissue.chemistry, stored);
    return stored;
  }

  std::string worldFile() const override {
    if (hasCustomTask_) return toToml(*problem_.world);
    return toToml(*problem_.world) +
           "\n[[expect]]\nname = \"the task is solved\"\nthat = \"worst_error < 0.5\"\nseeds = 100\nshare = "
           "0.95\n";
  }

  void writePage(OutputFile& file, const page::Contents& contents,
                 const ir::Genome& champion) const override {
    Inspection inspection(champion, Venue(problem_.world), *makeEngine(EngineKind::Interpreter));
    page::Recording recording(inspection);
    const Outcome outcome = inspection.live(contents.seed, {std::array<Observer*, 1>{&recording}});
    page::writePage(file, contents, outcome, recording);
  }

  void validate() const override {
    const World& world = *problem_.world;
    if (!world.task)
      throw Error("there is no task to evolve for",
                  "name a built-in task or a world that has one, or give `--table` or `--schedule`");
    Nursery nursery{Venue(problem_.world)};
    if (nursery.live(Executable({}, *makeEngine(EngineKind::Interpreter), world, 1), 0).scoredSteps == 0)
      throw Error("no step of this task is scored, so there is nothing to select for",
                  "give it expected outputs, within its `steps`");
    if (!problem_.ancestor) return;
    for (const ir::Item item : problem_.ancestor->items())
      if (!world.tissue.periphery().has(item.operand))
        throw Error(fmt::format("the genome to start from names `{}`, and the task has no such cell",
                                spell(item.operand)));
  }

 private:
  evolve::LatticeProblem problem_;
  uint32_t islands_;
  bool hasCustomTask_ = false;
};

}  // namespace

std::unique_ptr<RunSettings> settleLatticeRun(const Setup& base, const EvolveRequest& request) {
  return std::make_unique<LatticeRun>(base, request);
}

}  // namespace neurula
