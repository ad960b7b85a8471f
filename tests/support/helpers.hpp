#pragma once

#include "runtime/lattice_life/simulator.hpp"
#include "runtime/world/world_writer.hpp"
#include "toolchain/engines/engines.hpp"
#include "toolchain/load/loader.hpp"
#include "toolchain/measure/score.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::testing {

Path projectRoot();
SourcePtr sourceOf(std::string text);

/// Throws where the text has errors.
ir::Genome genomeOf(std::string text);
std::shared_ptr<const LatticeWorld> worldOf(std::string toml);

/// A search for what this world asks, with the seed 0.
std::shared_ptr<const evolve::Problem> problemOf(std::string toml, std::vector<Assignment> settings = {});
/// The names of the diagnostics' codes, in order.
std::vector<std::string> codesOf(std::span<const Diagnostic> diagnostics);

/// The engines that this build has.
std::vector<EngineKind> availableEngines();

std::vector<Score> scoresOf(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine,
                            uint32_t threads);

/// Compares a generated file with the one in the project, or rewrites that under `./dev regenerate`.
void expectCurrent(const Path& path, const std::string& text);

/// Keeps the first actuator's output after each step.
struct OutputRecorder final : Observer {
  void observe(const Step& step) override { outputs.push_back(step.organism.outputs()[0]); }
  std::vector<float> outputs;
};

}  // namespace neurula::testing
