#pragma once

#include "toolchain/engines.hpp"
#include "toolchain/loader.hpp"
#include "toolchain/score.hpp"

namespace neurula::testing {

Path projectRoot();
SourcePtr sourceOf(std::string text);

/// Throws where the text has errors.
ir::Genome genomeOf(std::string text);
std::shared_ptr<const World> worldOf(std::string toml);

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
