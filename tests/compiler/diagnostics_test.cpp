#include <gmock/gmock.h>

#include <set>

#include "compiler/check/lints/fixes.hpp"
#include "compiler/check/lints/lint.hpp"
#include "compiler/syntax/formatter.hpp"
#include "tests/support/helpers.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

using ::testing::ElementsAre;

/// Names each file as if from its own folder, so that expected output holds no path.
class TestFiles final : public DiskFiles {
 public:
  static Path folder() { return projectRoot() / "tests/compiler/testdata"; }

  std::optional<std::string> find(const std::string& /*from*/, std::string_view path) const override {
    return std::filesystem::exists(folder() / path) ? std::optional(std::string(path)) : std::nullopt;
  }
  SourcePtr read(const std::string& name) const override {
    return std::make_shared<Source>(name, readBytes(folder() / name, 1));
  }
};

// Each genome in testdata/ has its whole expected output beside it: its diagnostics and what `--fix` leaves,
// or else its formatted text. Its name starts with fail_ exactly when it has an error.
TEST(Generated, TestDataHasItsExpectedOutput) {
  const TestFiles files;
  std::set<Code> seen;
  for (const Path& path : findGenomes(std::array{TestFiles::folder()})) {
    Module module = check(files.read(path.filename()), &files);
    checkAgainstWorld(module, {.sensors = 2, .actuators = 1});
    lint(module, {.paperOnly = path.stem() == "beyond_paper"});
    std::string output;
    for (const Diagnostic& diagnostic : module.diagnostics) {
      output += render(diagnostic);
      seen.insert(diagnostic.code);
    }
    const std::string fixed = applySafeFixes(module.root().source, &files);
    if (fixed != module.root().source->text()) output += "\nAfter --fix:\n" + fixed;
    if (module.diagnostics.empty()) output = syntax::format(module.root());
    expectCurrent(Path(path).replace_extension(".expected"), output);
    EXPECT_EQ(path.filename().string().starts_with("fail_"), hasErrors(module.diagnostics)) << path;
  }
  for (size_t code = 0; code < diagnosticKinds().size(); ++code)
    EXPECT_TRUE(seen.contains(static_cast<Code>(code)))
        << "no file in testdata/ has " << diagnosticKinds()[code].name;
}

TEST(Generated, ReferencePageIsCurrent) {
  expectCurrent(projectRoot() / "docs/diagnostics.md", diagnosticsReference());
}

TEST(Diagnostics, EachExampleHasItsOwnAndNoOther) {
  for (const DiagnosticKind& kind : diagnosticKinds()) {
    if (kind.example.empty()) continue;
    Module module = check(sourceOf(std::string(kind.example)));
    if (kind.severity == Severity::Warning) lint(module, {.paperOnly = true});
    EXPECT_THAT(codesOf(module.diagnostics), ElementsAre(kind.name));
  }
}

TEST(Diagnostics, NameTheLimitsOnce) {
  const auto repeated = [](std::string_view text, size_t times) {
    std::string result;
    while (times-- > 0) result += text;
    return codesOf(check(sourceOf(result)).diagnostics);
  };
  EXPECT_THAT(repeated("C: E: ", ir::kMaxGenes), ElementsAre());
  EXPECT_THAT(repeated("C: E: ", ir::kMaxGenes + 5), ElementsAre("over-limit"));
  EXPECT_THAT(repeated("C: E: EXT*1024 ", 5000), ElementsAre("over-limit"));
}

TEST(Diagnostics, StayInsideAnyJumbleOfTokens) {
  constexpr auto kPieces = std::to_array<std::string_view>(
      {"Gene", "let", "use", "model", "C:",  "E:", "->", "[",    "]",        "(",        ")",   ",",
       "*",    "=",   "\"",  "#",     "\n",  "\r", " ",  " ",    "ADD",      "EXT",      "MOD", "+",
       "-",    "ip0", "a",   "1",     "0.5", "é",  "→",  "\xFF", "ADD[eNT]", "PRD[ip0]", "@",   "@spt0"});
  Random random = randomFor(0);
  for (int trial = 0; trial < 5000; ++trial) {
    std::string text;
    for (uint32_t pieces = random.below(20); pieces > 0; --pieces)
      text.append(random.pick(kPieces)).append(random.below(2), ' ');
    Module module = check(sourceOf(text));
    lint(module);
    ASSERT_EQ(module.items.size(), module.genome.items().size()) << text;
    for (const Diagnostic& diagnostic : module.diagnostics) {
      ASSERT_LE(diagnostic.span.begin, diagnostic.span.end) << text;
      ASSERT_LE(diagnostic.span.end, text.size()) << text;
      ASSERT_THAT(render(diagnostic), ::testing::HasSubstr("^")) << text;
    }
  }
}

}  // namespace
}  // namespace neurula::testing
