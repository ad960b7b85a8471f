#include "toolchain/codegen/build.hpp"

#include "cli/commands/common.hpp"

namespace neurula::cli {
namespace {

class Build {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A genome; - is standard input", path_);
    flags.required("-o,--output", "PATH", "What to write; - is standard output", output_);
    flags.choice("--emit", {"exe", "lib", "ir", "llvm"},
                 "An executable (the default), a C library, the optimised IR or LLVM's", artefact_);
    declareWorld(flags, world_);
  }

  Exit perform() const {
    const Specimen specimen = Loader(world_).load(path_);
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;
    const Setup setup = specimen.worldFile->setupFor(world_.scenario);
    build(specimen.module.genome, *asLattice(*specimen.world, "`build`"),
          {artefact_.value_or(Artefact::Executable), output_, path_.filename(),
           !setup.sensors && !setup.actuators});
    return Exit::Success;
  }

 private:
  Path path_;
  Path output_;
  std::optional<Artefact> artefact_;
  WorldChoice world_;
};

}  // namespace

void declareBuild(Flags program) {
  addCommand<Build>(program, "build", "Compile a genome to a standalone simulator or a C library");
}

}  // namespace neurula::cli
