#include "evolve/embryo/embryo_search.hpp"
#include "toolchain/run_settings.hpp"

namespace neurula {
namespace {

using evolve::Method;

class EmbryoRun final : public RunSettings {
 public:
  EmbryoRun(const Setup& base, const EvolveRequest& request)
      : problem_{.isDirect = request.method == Method::Direct, .seed = request.seed.value_or(0)},
        islands_(request.islands.value_or(4)) {
    if (request.method == Method::Lexicase)
      throw Error("an embryo's search has the methods `paper` and `direct`");
    if (request.ancestor)
      throw Error("an embryo's search starts from random genomes, so it takes no `--from`");
    const Setup changes = splitSettings<embryo::Settings>(request.world, problem_.settings);
    problem_.world = std::make_shared<embryo::World>(embryo::resolve(base.overriddenBy(changes)));
  }

  uint32_t islands() const override { return islands_; }
  uint64_t defaultBudget() const override { return 50'000; }
  bool stopsWhenSolved() const override { return problem_.settings.stopWhenSolved; }
  std::unique_ptr<evolve::Search> makeSearch(const Engine& engine) const override {
    return makeEmbryoSearch(problem_, engine);
  }

  evolve::Store::Settings toStore() const override {
    embryo::World task = *problem_.world;
    task.settings = {};
    evolve::Store::Settings stored{
        {"method", std::string(nameOf(problem_.isDirect ? Method::Direct : Method::Paper))},
        {"seed", fmt::to_string(problem_.seed)},
        {"islands", fmt::to_string(islands_)},
        {"world", toToml(*problem_.world)},
        {"task", toToml(task)}};
    store(problem_.settings, stored);
    store(problem_.world->settings, stored);
    return stored;
  }

  std::string worldFile() const override {
    const char* expectation =
        "\n[[expect]]\nname = \"every pattern is learned\"\nthat = \"fitness == 1\"\nseeds = 20\nshare = "
        "0.6\n";
    return toToml(*problem_.world) + (problem_.isDirect ? "" : expectation);
  }

  void writePage(OutputFile& file, const page::Contents& contents,
                 const ir::Genome& champion) const override {
    if (problem_.isDirect) return page::writeSearchAlone(file, contents);
    page::writePage(
        file, contents,
        embryo::Inspection(champion, problem_.world, contents.seed, *makeEngine(EngineKind::Interpreter)));
  }

 private:
  evolve::EmbryoProblem problem_;
  uint32_t islands_;
};

}  // namespace

std::unique_ptr<RunSettings> settleEmbryoRun(const Setup& base, const EvolveRequest& request) {
  return std::make_unique<EmbryoRun>(base, request);
}

}  // namespace neurula
