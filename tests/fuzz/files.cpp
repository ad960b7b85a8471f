// The targets for what users keep in files.
#include <gtest/gtest.h>

#include "compiler/check/lints/fixes.hpp"
#include "compiler/check/lints/lint.hpp"
#include "compiler/ir/optimise.hpp"
#include "compiler/syntax/formatter.hpp"
#include "compiler/syntax/parser.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/helpers.hpp"
#include "toolchain/lattice/stepped_life.hpp"

namespace neurula::testing {
namespace {

std::vector<std::string> filesIn(const Path& folder, std::string_view extension) {
  std::vector<std::string> texts;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(projectRoot() / folder))
    if (entry.path().extension() == extension) texts.push_back(readBytes(entry.path(), 1));
  return texts;
}

void takeGenome(std::string_view input) {
  Module module = check(sourceOf(std::string(input)));
  lint(module, {.paperOnly = true});
  for (const Diagnostic& diagnostic : module.diagnostics) EXPECT_FALSE(render(diagnostic).empty());
  if (!module.root().errors.empty()) return;

  const std::string formatted = syntax::format(module.root());
  const Module again = check(sourceOf(formatted));
  ASSERT_TRUE(again.root().errors.empty()) << formatted;
  EXPECT_EQ(syntax::format(again.root()), formatted);
  if (hasErrors(module.diagnostics)) return;
  EXPECT_TRUE(again.genome == module.genome) << formatted;
  EXPECT_TRUE(ir::decode(encode(module.genome)) == module.genome);
  EXPECT_TRUE(check(sourceOf(print(module.genome))).genome == module.genome);
  const Module fixed = check(sourceOf(applySafeFixes(module.root().source, nullptr)));
  EXPECT_FALSE(hasErrors(fixed.diagnostics)) << fixed.root().source->text();
  EXPECT_LE(optimise(module.genome, ir::Observed::Behaviour).size(), module.genome.size());
}

/// Every run stores its world as text, so that must read back to the same.
void expectRoundTrip(const LatticeWorld& world) {
  const std::string toml = toToml(world);
  EXPECT_NO_THROW(EXPECT_EQ(toToml(*worldOf(toml)), toml)) << toml;
}

void takeWorld(std::string_view input) {
  constexpr uint64_t kMostSteps = 300;
  const WorldFile file = parseWorldFile(sourceOf(std::string(input)));
  const Setup setup = file.setupFor(file.expectations.empty() ? "" : file.expectations.back().scenario);
  if (const Model& model = modelFor(setup); model.id() != ir::Model::Lattice) {
    const std::string toml = toToml(*model.resolve(setup, {}));
    EXPECT_NO_THROW(EXPECT_EQ(toToml(*model.resolve(parseWorldFile(sourceOf(toml)).base, {})), toml)) << toml;
    return;
  }
  const auto world = std::make_shared<LatticeWorld>(resolveLattice(setup, {1, 1}));
  expectRoundTrip(*world);
  if (world->tissue.size.sites() > 1000 || world->steps > kMostSteps) return;
  static const ir::Genome genome = genomeOf("NOC -> SPL[acpt0] GDR[cpt]\nADD[eNT] -> EXT");
  const LatticeExecutable executable(genome, *makeEngine(EngineKind::Interpreter), *world, 1);
  EXPECT_LE(LatticeSimulator(world).live(executable, 0).steps, world->steps);
}

void takeSchedule(std::string_view input) {
  const std::vector<std::string> sensors{"bell", "food"};
  const Setup setup{.sensors = input.size() % 4 == 0 ? PortNames(sensors) : std::nullopt,
                    .task = TaskSource{input.starts_with('T') ? RowsKind::TruthTable : RowsKind::Schedule,
                                       sourceOf(std::string(input))}};
  expectRoundTrip(resolveLattice(setup, {}));
}

SteppedLife lifeFrom(std::optional<std::string_view> saved) {
  static const ir::Genome genome = genomeOf(
      "SUP[cpt] SUB[acpt0] -> SPL[acpt0] PRD[ep0]\nNOC -> GDR[spt0] GRA[apt0] GRA[ep0] PRD[ip0]\n"
      "SUP[acpt0] -> DFN[NT0] MOV[ep0]\nADD[eNT] MUL[ip0] -> EXT MOD+[eNT]");
  static const auto world = worldOf("[tissue]\nsize = '4x3'\nsensors = 1\nactuators = 1");
  return {genome, *world, 0, EngineKind::Interpreter, saved};
}

void takeOrganism(std::string_view input) {
  SteppedLife life = lifeFrom(input);
  for (int step = 0; step < 8; ++step) life.step(std::array{1.0F});
  EXPECT_NO_THROW(lifeFrom(life.save()));
}

}  // namespace

const FuzzTarget kGenomeTarget{"genome", takeGenome, [] {
                                 std::vector<std::string> seeds = filesIn("tests/compiler", ".genome");
                                 std::ranges::move(filesIn("stdlib-genomes", ".genome"),
                                                   std::back_inserter(seeds));
                                 return seeds;
                               }};

const FuzzTarget kWorldTarget{"world", takeWorld, [] { return filesIn("stdlib-genomes", ".toml"); }};

const FuzzTarget kScheduleTarget{"schedule", takeSchedule, [] {
                                   return std::vector<std::string>{
                                       "steps,spt0,spt1,apt0\n60,0,0,\n3,1,0.5,1\n",
                                       "\uFEFFA title\r\n\r\nSpt1;\"spt0\";APT0\r\n0,5;TRUE;1e-3\r\n;;\r\n",
                                       "Table\nspt0\tspt1\tapt0\n0\t1\t1\n"};
                                 }};

const FuzzTarget kOrganismTarget{"organism", takeOrganism, [] {
                                   std::vector<std::string> seeds;
                                   SteppedLife life = lifeFrom(std::nullopt);
                                   for (; seeds.size() < 10; life.step(std::array{0.5F}))
                                     seeds.push_back(life.save());
                                   return seeds;
                                 }};

}  // namespace neurula::testing
