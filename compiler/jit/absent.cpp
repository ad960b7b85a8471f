// Takes the JIT's place in a build without LLVM.
#include "compiler/jit/jit.hpp"
#include "support/error.hpp"

namespace neurula::jit {
namespace {

[[noreturn]] void refuse() {
  throw Error("this neurula was built without LLVM",
              "use `--engine interp`, or build it with -DNEURULA_JIT=ON");
}

}  // namespace

bool isAvailable() { return false; }
std::unique_ptr<ir::Kernel> compile(const ir::KernelCode& /*code*/, ir::SimdLevel /*level*/) { refuse(); }
std::string emitObject(const ir::KernelCode& /*code*/) { refuse(); }
std::string emitLlvm(const ir::KernelCode& /*code*/) { refuse(); }

}  // namespace neurula::jit
