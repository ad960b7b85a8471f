#pragma once

#include "compiler/ir/genome.hpp"
#include "runtime/lattice_life/world.hpp"

namespace neurula {

enum class Artefact : uint8_t {
  Executable,
  Library,  ///< A shared library, with a C header beside it that has the extension `.h`.
  C,        ///< One seed's grown network, as a C99 file that needs nothing else.
  Ir,       ///< The optimised genome and its kernel, as text.
  Llvm,     ///< The kernel as LLVM IR.
};

struct BuildRequest {
  Artefact artefact = Artefact::Executable;
  Path output;
  std::string title;  ///< What the result calls its genome.
  /// Whether a schedule that is given to a built executable decides its sensors and actuators.
  bool peripheryIsOpen = false;
  uint64_t seed = 0;  ///< For C. The other artefacts take theirs when they run.
};

/// Compiles a genome ahead of time, with code for every SIMD level. Linking takes the system's `c++`.
/// Throws `Error`, and then leaves what was at the output as it was.
void build(const ir::Genome& genome, const LatticeWorld& world, const BuildRequest& request);

}  // namespace neurula
