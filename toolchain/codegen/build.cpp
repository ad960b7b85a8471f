#include "toolchain/codegen/build.hpp"

#include <functional>

#include "compiler/ir/optimise.hpp"
#include "compiler/ir/program.hpp"
#include "compiler/jit/jit.hpp"
#include "runtime/data/data_task.hpp"
#include "runtime/world/world_writer.hpp"
#include "support/text.hpp"
#include "toolchain/codegen/c_machine.hpp"
#include "toolchain/codegen/c_predictor.hpp"
#include "toolchain/codegen/c_printer.hpp"
#include "toolchain/system/installation.hpp"
#include "toolchain/system/subprocess.hpp"

namespace neurula {
namespace {

constexpr std::string_view kAbi =
#include <embedded/abi.h.inc>
    ;
constexpr std::string_view kHeaderTemplate =
#include <embedded/library.h.in.inc>
    ;
constexpr std::string_view kExportsTemplate =
#include <embedded/library.cpp.in.inc>
    ;

constexpr std::string_view kMain =
    "int main(int argc, char** argv) { return neurula_simulator_main(&embedded, argc, argv); }\n";

/// A C string literal in which no byte of the text can mean anything.
std::string literal(std::string_view text) {
  std::string result = "\"";
  for (const char c : text)
    result +=
        continuesName(c) || c == ',' ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<uint8_t>(c));
  return result + '"';
}

/// What the names in generated code start with: `xor.c` and `xor.so.1` give `xor`.
std::string prefixFor(std::string name) {
  name.resize(std::min(name.size(), name.find('.')));
  std::ranges::replace_if(name, std::not_fn(continuesName), '_');
  const bool usable = isName(name) && name != "neurula";  // The runtime's own functions have that prefix.
  return usable ? name : "genome_" + name;
}

std::string libraryPrefix(const Path& path) {
  const std::string name = path.filename();
  const bool startsWithLib = name.starts_with("lib") && name.find('.') != 3 && name.size() > 3;
  return prefixFor(name.substr(startsWithLib ? 3 : 0));
}

std::string embeddingSource(const ir::Genome& optimised, const LatticeWorld& world,
                            const BuildRequest& request) {
  std::string source(kAbi);
  std::vector<std::string> kernels;
  for (const ir::SimdLevel level : ir::kSimdLevels)
    source += fmt::format("extern \"C\" void {}(float* const*, size_t, float);\n",
                          kernels.emplace_back(jit::symbolName(level)));
  const std::vector<uint32_t> words = encode(optimised);
  return source + fmt::format(
                      "static const uint32_t genome[{}] = {{{}}};\n"
                      "static const NeurulaEmbedded embedded = {{{}, {}, {}, genome, {}, {{{}}}}};\n",
                      words.size() + 1, fmt::join(words, ","), literal(request.title), literal(toToml(world)),
                      request.peripheryIsOpen ? 1 : 0, words.size(), fmt::join(kernels, ", "));
}

void link(const std::string& source, const ir::KernelCode& kernel, std::vector<std::string> options,
          OutputFile& output) {
  constexpr size_t kLargestInMiB = 4096;
  const TemporaryFolder folder;
  writeFile(folder / "genome.cpp", source);
  writeFile(folder / "kernel.o", jit::emitObject(kernel));

  std::vector<std::string> command{"c++",
                                   "-O1",
                                   "-fPIC",
                                   "-fvisibility=hidden",
                                   "-s",
                                   "-o",
                                   folder / "linked",
                                   folder / "genome.cpp",
                                   folder / "kernel.o"};
  for (const char* name :
       {"simulator", "flags", "report", "standalone", "runtime", "ir", "support", "utf8proc"}) {
    const Path archive = archiveFolder() / fmt::format("libneurula_{}.a", name);
    if (!std::filesystem::exists(archive))
      throw Error(fmt::format("{} is missing from this installation", printable(archive.string())));
    command.push_back(archive);
  }
  command.emplace_back("-Wl,--gc-sections,--as-needed,--exclude-libs=ALL");
  if (!std::string_view(NEURULA_SANITIZE).empty()) command.emplace_back("-fsanitize=" NEURULA_SANITIZE);
  std::ranges::move(options, std::back_inserter(command));
  runProgram(std::move(command));

  output.write(readBytes(folder / "linked", kLargestInMiB));
  output.makeExecutable();
}

/// The user did not name the header's path, so a file there may well be their own.
void requireReplaceableHeader(const Path& path) {
  constexpr size_t kLargestInMiB = 16;
  const std::string_view firstLine = kHeaderTemplate.substr(0, kHeaderTemplate.find('\n'));
  if (!std::filesystem::exists(path)) return;
  if (std::filesystem::is_regular_file(path) && readBytes(path, kLargestInMiB).starts_with(firstLine)) return;
  throw Error(fmt::format("{} was not written by `neurula build`, and the library's header would replace it",
                          printable(path.string())),
              "move it, or give the library another name");
}

void buildLibrary(const std::string& embedding, const ir::KernelCode& kernel, const LatticeWorld& world,
                  const Path& path, OutputFile& output) {
  const Path headerPath = Path(path).replace_extension(".h");
  if (path == "-" || headerPath == path)
    throw Error("a library needs a path such as `libname.so`, so that its header can go beside it");
  const std::string name = libraryPrefix(path);

  requireReplaceableHeader(headerPath);
  OutputFile header(headerPath, headerPath);
  header.write(fmt::format(fmt::runtime(kHeaderTemplate), fmt::arg("name", name),
                           fmt::arg("NAME", inCapitals(name)), fmt::arg("sensors", world.tissue.sensors),
                           fmt::arg("actuators", world.tissue.actuators)));
  link(embedding + fmt::format(fmt::runtime(kExportsTemplate), fmt::arg("name", name)), kernel, {"-shared"},
       output);
  header.commit();
}

}  // namespace

void build(const ir::Genome& genome, const LatticeWorld& world, const BuildRequest& request) {
  const ir::Genome optimised = optimise(genome, ir::Observed::State);
  const ir::Program program = lower(optimised);
  OutputFile output(request.output);
  switch (request.artefact) {
    case Artefact::Ir:
      output.print("# Genome {:016x}\n{}\n# Kernel\n{}", canonicalHash(optimised), print(optimised),
                   print(program));
      break;
    case Artefact::Llvm: output.write(jit::emitLlvm(program.kernel)); break;
    case Artefact::C: {
      const std::string prefix = request.output == "-" ? "net" : prefixFor(request.output.filename());
      output.write(
          printC(growAdult(genome, world, world.growthSeed(request.seed)), world, prefix, request.title));
      if (world.data)
        output.write(printPredictor(world.data->data()->encoding(), world.data->hold(), prefix));
      break;
    }
    case Artefact::Executable:
      link(embeddingSource(optimised, world, request).append(kMain), program.kernel, {}, output);
      break;
    case Artefact::Library:
      buildLibrary(embeddingSource(optimised, world, request), program.kernel, world, request.output, output);
  }
  output.commit();
}

}  // namespace neurula
