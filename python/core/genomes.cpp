#include "compiler/check/lints/lint.hpp"
#include "compiler/syntax/formatter.hpp"
#include "compiler/syntax/parser.hpp"
#include "evolve/breeding/breeder.hpp"
#include "evolve/lattice/settings.hpp"
#include "evolve/variation/variation.hpp"
#include "python/core/bindings.hpp"
#include "runtime/lattice_life/world.hpp"
#include "toolchain/system/installation.hpp"

namespace neurula::python {
namespace {

SourcePtr sourceOf(std::string name, std::string text) {
  if (text.size() > kGenomeLimitInMiB << 20)
    throw Error(fmt::format("{} is over the limit of {} MiB", printable(name), kGenomeLimitInMiB));
  return std::make_shared<Source>(std::move(name), std::move(text));
}

/// Each has the fields of `neurula.Diagnostic`, in order.
py::list rowsOf(std::span<const Diagnostic> diagnostics) {
  py::list rows;
  for (const Diagnostic& each : diagnostics) {
    const Location start = each.source->locate(each.span.begin);
    rows.append(py::make_tuple(printable(each.source->name()), start.line, start.column, each.severityName(),
                               info(each.code).name, each.message, each.hint, render(each)));
  }
  return rows;
}

py::tuple checkText(std::string name, std::string text, WorldPlan* plan, bool lints) {
  const DiskFiles files;
  Module module = check(sourceOf(std::move(name), std::move(text)), &files);
  if (plan != nullptr) checkAgainstWorld(module, plan->worldFor(module.genome).world->periphery());
  if (lints) lint(module);
  return py::make_tuple(std::move(module.genome), rowsOf(module.diagnostics), !module.inclusions.empty());
}

py::tuple formatText(std::string name, std::string text) {
  const syntax::Tree tree = syntax::parse(sourceOf(std::move(name), std::move(text)));
  return py::make_tuple(py::bytes(tree.errors.empty() ? syntax::format(tree) : ""), rowsOf(tree.errors));
}

/// Only the lattice has idioms.
ir::Genome mutate(ir::Genome genome, const WorldHandle& handle, uint32_t changes, uint64_t seed,
                  bool usesIdioms) {
  Random random(seed, Random::Purpose::Search);
  const auto* world = dynamic_cast<const LatticeWorld*>(handle.world.get());
  if (!usesIdioms || world == nullptr)
    return evolve::mutated(genome, handle.world->periphery(), changes, random);

  const evolve::LatticeSettings defaults;
  evolve::Breeder breeder(
      {.periphery = world->periphery(),
       .mostGenes = std::min<size_t>(ir::kMaxGenes, genome.size() + defaults.maxGenes),
       .idiomRate = defaults.idiomRate,
       .hasInjuries = !world->tissue.injuries.empty(),
       .patternTypes = world->pattern() == nullptr ? std::vector<ir::Operand>() : world->pattern()->types()},
      random);
  for (; changes > 0; --changes) {
    genome = breeder.vary(genome, evolve::BodyPlan(genome, evolve::Notation::Full)).genome;
    if (PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return genome;
}

ir::Genome cross(const ir::Genome& first, const ir::Genome& second, double cuts, uint64_t seed) {
  if (first.model() != second.model()) throw Error("only genomes of one model can be crossed");
  Random random(seed, Random::Purpose::Search);
  return evolve::crossOver(first, second, cuts, random).toGenome();
}

}  // namespace

void bindGenomes(py::module_& core) {
  py::class_<ir::Genome>(core, "Genome")
      .def("__len__", &ir::Genome::size)
      .def("text", [](const ir::Genome& genome) { return ir::print(genome); })
      .def("equals", [](const ir::Genome& genome, const ir::Genome& other) { return genome == other; })
      .def("mutate", mutate)
      .def("cross", cross);
  py::class_<GenomeList>(core, "GenomeList")
      .def("__len__", [](const GenomeList& list) { return list.genomes.size(); })
      .def("at", [](const GenomeList& list, size_t index) { return list.genomes.at(index); });
  core.def("check", checkText);
  core.def("format", formatText);
  core.def("read_genome",
           [](const std::string& path) { return py::bytes(readBytes(path, kGenomeLimitInMiB)); });
  core.def("find_genomes", [](const std::string& path) {
    py::list files;
    for (const Path& file : findGenomes(std::array{Path(path)})) files.append(py::bytes(file.string()));
    return files;
  });
  core.def("standard_library", [] { return py::bytes(standardLibraryFolder().string()); });
}

}  // namespace neurula::python
