#include "toolchain/codegen/build.hpp"

#include "cli/commands/common.hpp"
#include "cli/commands/genome_paths.hpp"

namespace neurula::cli {
namespace {

class Build {
 public:
  void declare(Flags flags) {
    flags.required("GENOME", "", "A genome; - is standard input", path_);
    flags.required("-o,--output", "PATH", "What to write; - is standard output", output_);
    flags.choice("--emit", {"exe", "lib", "c", "ir", "llvm"},
                 "An executable (the default), a library, the grown network in C, or IR", artefact_);
    flags.number("--seed", "For `--emit c`: the seed that the network grows from (default 0)", seed_);
    declareWorld(flags, world_);
  }

  Exit perform() const {
    if (seed_ && artefact_ != Artefact::C)
      throw Error("`--seed` is for `--emit c`", "a simulator or a library takes its seed when it runs");
    const Specimen specimen = Loader(world_).load(locateGenome(path_));
    if (printErrors(specimen.module.diagnostics)) return Exit::Findings;
    const Setup setup = specimen.worldFile->setupFor(world_.scenario);
    build(specimen.module.genome, *asLattice(*specimen.world, "`build`"),
          {artefact_.value_or(Artefact::Executable), output_, path_.filename(),
           !setup.sensors && !setup.actuators, seed_.value_or(0)});
    return Exit::Success;
  }

 private:
  Path path_;
  Path output_;
  std::optional<Artefact> artefact_;
  std::optional<uint64_t> seed_;
  WorldChoice world_;
};

}  // namespace

void declareBuild(Flags program) {
  addCommand<Build>(program, "build", "Compile a genome to a standalone simulator, a library or a C file");
}

}  // namespace neurula::cli
