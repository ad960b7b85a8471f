#include "cli/flags/flags.hpp"
#include "report/run.hpp"
#include "standalone/embedded.hpp"

int neurula_simulator_main(const NeurulaEmbedded* embedded, int argc, char** argv) {
  using namespace neurula;
  Setup changes;
  RunOptions options;
  return cli::runProgram(
      fmt::format("Lives one life of {}.", embedded->name), argc, argv, [&](cli::Flags flags) {
        flags.setup(changes);
        flags.run(options);
        flags.action([&] {
          const EmbeddedSimulator built(*embedded, changes);
          RunReport report(*built.world(), options);
          LatticeSimulator simulator(built.world());
          const uint64_t seed = options.seed.value_or(0);
          const Outcome outcome = simulator.live(built.executable(), seed, {report.observers()});
          report.finish(embedded->name, seed, outcome, simulator.organism());
          return cli::Exit::Success;
        });
      });
}
