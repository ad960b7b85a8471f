#include "cli/commands/common.hpp"
#include "compiler/ir/optimise.hpp"

namespace neurula::cli {
namespace {

class Run {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A genome; - is standard input", path_);
    flags.run(options_);
    declareWorld(flags, world_);
    declareEngine(flags, engine_);
  }

  Exit perform() const {
    const Specimen specimen = Loader(world_).load(path_);
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;
    for (const std::optional<Path>& output : {options_.trace, options_.state})
      if (output) specimen.protectFrom(*output);

    const ir::Observed observed = options_.state ? ir::Observed::State : ir::Observed::Behaviour;
    const Executable executable(optimise(specimen.module.genome, observed), *makeEngine(engine_),
                                *specimen.world, 1);
    runAndReport(specimen.module.root().source->name(), executable, specimen.world, options_);
    return Exit::Success;
  }

 private:
  Path path_;
  RunOptions options_;
  WorldChoice world_;
  EngineKind engine_ = EngineKind::Auto;
};

}  // namespace

void declareRun(Flags program) {
  addCommand<Run>(program, "run", "Live one life, and show the tissue and its outputs");
}

}  // namespace neurula::cli
