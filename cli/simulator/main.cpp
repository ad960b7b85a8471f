#include "cli/flags/flags.hpp"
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
          const EmbeddedSimulator simulator(*embedded, changes);
          RunReport report(*simulator.world(), options);
          Nursery nursery{Venue(simulator.world())};
          const uint64_t seed = options.seed.value_or(0);
          const Outcome outcome = nursery.live(simulator.executable(), seed, {report.observers()});
          report.finish(embedded->name, seed, outcome, nursery.organism());
          return cli::Exit::Success;
        });
      });
}
