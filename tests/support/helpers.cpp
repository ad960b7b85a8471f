#include "tests/support/helpers.hpp"

#include <gtest/gtest.h>

#include "compiler/jit/jit.hpp"

namespace neurula::testing {

Path projectRoot() { return NEURULA_ROOT; }

SourcePtr sourceOf(std::string text) { return std::make_shared<Source>("test", std::move(text)); }

ir::Genome genomeOf(std::string text) {
  Module module = check(sourceOf(std::move(text)));
  if (hasErrors(module.diagnostics)) throw std::invalid_argument(render(module.diagnostics.front()));
  return std::move(module.genome);
}

std::shared_ptr<const LatticeWorld> worldOf(std::string toml) {
  return std::make_shared<LatticeWorld>(
      resolveLattice(parseWorldFile(sourceOf(std::move(toml)), Path()).setupFor(""), {}));
}

std::shared_ptr<const evolve::Problem> problemOf(std::string toml, std::vector<Assignment> settings) {
  const std::array worlds{NamedWorld{"", worldOf(std::move(toml))}};
  return std::make_shared<evolve::Problem>(evolve::Problem{evolve::Criteria(worlds), std::move(settings)});
}

std::vector<std::string> codesOf(std::span<const Diagnostic> diagnostics) {
  std::vector<std::string> codes;
  for (const Diagnostic& diagnostic : diagnostics) codes.emplace_back(info(diagnostic.code).name);
  return codes;
}

std::vector<EngineKind> availableEngines() {
  if (!jit::isAvailable()) return {EngineKind::Interpreter};
  return {EngineKind::Interpreter, EngineKind::Jit};
}

std::vector<Score> scoresOf(std::span<const Candidate> candidates, Seeds seeds, const Engine& engine,
                            uint32_t threads) {
  std::vector<Score> all;
  Threads pool(threads);
  score(candidates, seeds, engine, pool, [&](std::vector<Score> some) {
    return [&all, some = std::move(some)] { all.insert(all.end(), some.begin(), some.end()); };
  });
  return all;
}

void expectCurrent(const Path& path, const std::string& text) {
  if (std::getenv("NEURULA_REGENERATE") != nullptr) writeFile(path, text);
  EXPECT_EQ(readBytes(path, 1), text) << path << " is out of date: run ./dev regenerate";
}

}  // namespace neurula::testing
