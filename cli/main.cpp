#include "cli/commands/commands.hpp"

int main(int argc, char** argv) {
  using namespace neurula::cli;
  return runProgram("Neurula: genomes that grow neural networks.", argc, argv, [](Flags program) {
    for (const auto declare : {declareCheck, declareFmt, declareRun, declareScore, declareBuild, declareTest,
                               declareExplain, declareEvolve, declareCompare, declarePopulation,
                               declarePredict, declareWorker, declareLsp, declareCompletions})
      declare(program);
  });
}
