#include "toolchain/embryo/model.hpp"

#include <utility>

#include "evolve/embryo/embryo_search.hpp"
#include "report/embryo/page.hpp"
#include "report/embryo/text.hpp"
#include "support/text.hpp"
#include "toolchain/model/genome_text.hpp"

namespace neurula {
namespace {

using embryo::asEmbryo;

void describeNetwork(const embryo::Inspection& inspection, LifeDescription& life) {
  const embryo::Network& network = inspection.network;
  std::map<std::pair<ir::Operand, ir::Operand>, uint64_t> synapses;
  for (uint32_t target = 0; target < network.targets(); ++target) {
    if (target < network.hidden) ++life.neuronsByType[inspection.target(target).type];
    for (uint32_t source = 0; source < network.sources(); ++source)
      if (network.has(source, target))
        ++synapses[{inspection.source(source).type, inspection.target(target).type}];
  }
  for (const auto& [ends, count] : synapses) life.wiring.push_back({ends.first, ends.second, count, 1});
}

class EmbryoModel final : public Model {
 public:
  ir::Model id() const override { return ir::Model::Embryo; }
  ModelSyntax syntax() const override { return embryo::syntax(); }
  std::vector<std::string> settingNames() const override { return embryo::Settings::table().names(); }

  bool isChosenBy(const Setup& setup) const override {
    return setup.modelTable == nameOf(id()) ||
           (setup.task && equalsIgnoringCase(setup.task->name, embryo::World::kBuiltInTask));
  }

  std::shared_ptr<const World> resolve(const Setup& setup, ir::Periphery /*named*/) const override {
    return std::make_shared<embryo::World>(embryo::resolve(setup));
  }

  std::vector<Assignment> partsOf(const World& world) const override {
    embryo::World task = *asEmbryo(world);
    std::vector<Assignment> parts = embryo::Settings::table().valuesOf(std::exchange(task.settings, {}));
    parts.push_back({"task", toToml(task)});
    return parts;
  }

  void run(const Specimen& specimen, const RunRequest& request) const override {
    if (request.save || request.load || !request.watched.empty())
      throw Error("`--watch`, `--save` and `--load` are for the lattice model",
                  "`--report` and `--state` show an embryo");
    const RunOptions& options = request.options;
    std::optional<OutputFile> trace, state, report;
    if (options.trace) trace.emplace(*options.trace);
    if (options.state) state.emplace(*options.state);
    if (request.page) report.emplace(*request.page);

    const uint64_t seed = options.seed.value_or(0);
    const std::string& title = specimen.module.root().source->name();
    const embryo::Inspection life(specimen.module.genome, asEmbryo(*specimen.world), seed,
                                  *makeEngine(request.engine));
    if (trace) writeTrace(*trace, life);
    if (state) writeState(*state, life);
    if (report) page::writePage(*report, {Path(title).filename(), seed, textOf(specimen.module)}, life);
    for (std::optional<OutputFile>* file : {&trace, &state, &report})
      if (*file) (*file)->commit();
    if (options.trace == "-" || options.state == "-" || request.page == "-") return;

    const Terminal terminal = Terminal::of(stdout);
    writeFile("-", fmt::format("{}, seed {}\n{}\n{}\n\n{}",
                               terminal.paint(printable(title), Terminal::Style::Strong), seed,
                               summarise(life.outcome, *life.world), describeModularity(life.outcome),
                               drawEmbryo(life, terminal)));
  }

  // An embryo's life is bounded by its settings, so neither of these asks the limit on steps.
  LifeDescription describeLife(const ir::Genome& genome, const World& world, uint64_t seed,
                               const Engine& engine, const StepLimit& /*goesOn*/) const override {
    const embryo::Inspection inspection(genome, asEmbryo(world), seed, engine);
    LifeDescription life{.summary = summarise(inspection.outcome, *inspection.world),
                         .remark = describeModularity(inspection.outcome)};
    life.headline = fmt::format("{}; {}", life.summary, life.remark);
    for (const embryo::Inspection::Gene& gene : inspection.genes)
      life.genes.push_back({gene.cellsByType, gene.firstStep, gene.lastStep});
    describeNetwork(inspection, life);
    return life;
  }

  void writePage(OutputFile& file, const page::Contents& contents, const ir::Genome& genome,
                 const World& world, const StepLimit& /*goesOn*/) const override {
    if (genome.empty()) return page::writeSearchAlone(file, contents);  // The direct control has no genes.
    page::writePage(
        file, contents,
        embryo::Inspection(genome, asEmbryo(world), contents.seed, *makeEngine(EngineKind::Interpreter)));
  }

  bool isQuickToDescribe(const ir::Genome& genome, const World& any) const override {
    constexpr uint64_t kMostTraining = 5'000'000;  // Patterns times epochs times cells.
    constexpr uint64_t kMostGrowth = 50'000'000;   // Items times cells times steps.
    const embryo::World& world = *asEmbryo(any);
    const uint64_t cells = world.inputs() + world.outputs() + embryo::Embryo::kMostHidden;
    return world.patterns.size() * world.settings.epochs * cells <= kMostTraining &&
           genome.items().size() * cells * world.settings.growthSteps <= kMostGrowth;
  }

  std::span<const evolve::Method> methods() const override { return evolve::embryoMethods(); }
};

}  // namespace

const Model& embryoModel() {
  static const EmbryoModel model;
  return model;
}

}  // namespace neurula
