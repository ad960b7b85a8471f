#include "cli/flags/flags.hpp"
#include "standalone/embedded.hpp"

int neurula_simulator_main(const NeurulaEmbedded* embedded, int argc, char** argv) {
  using namespace neurula;
  Setup changes;
  RunOptions options;
  return cli::runProgram(fmt::format("Lives one life of {}.", embedded->name), argc, argv,
                         [&](cli::Flags flags) {
                           flags.setup(changes);
                           flags.run(options);
                           flags.action([&] {
                             const EmbeddedSimulator simulator(*embedded, changes);
                             runAndReport(embedded->name, simulator.executable(), simulator.world(), options);
                             return cli::Exit::Success;
                           });
                         });
}
