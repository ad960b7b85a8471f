#include "compiler/jit/jit.hpp"

#include <llvm/ExecutionEngine/Orc/CompileUtils.h>
#include <llvm/ExecutionEngine/Orc/JITTargetMachineBuilder.h>
#include <llvm/ExecutionEngine/Orc/ObjectLinkingLayer.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/TargetSelect.h>
#include <llvm/TargetParser/Host.h>

#include <atomic>

#include "compiler/jit/codegen.hpp"
#include "support/error.hpp"

namespace neurula::jit {
namespace {

namespace orc = llvm::orc;

void require(llvm::Error error) {
  if (error) throw Error("LLVM failed: " + llvm::toString(std::move(error)), "use `--engine interp`");
}

template <class T>
T require(llvm::Expected<T> expected) {
  require(expected.takeError());
  return std::move(*expected);
}

/// A target machine cannot be shared between threads, and takes a while to make.
llvm::TargetMachine& threadsTargetMachine() {
  [[maybe_unused]] static const bool failed =
      llvm::InitializeNativeTarget() || llvm::InitializeNativeTargetAsmPrinter();
  thread_local const std::unique_ptr<llvm::TargetMachine> machine = [] {
    orc::JITTargetMachineBuilder builder{llvm::Triple(llvm::sys::getProcessTriple())};
    builder.setRelocationModel(llvm::Reloc::PIC_).setCodeModel(llvm::CodeModel::Small);
    builder.setCodeGenOptLevel(llvm::CodeGenOptLevel::Less);
    builder.getOptions().AllowFPOpFusion = llvm::FPOpFusion::Strict;
    return require(builder.createTargetMachine());
  }();
  return *machine;
}

/// A module with a context of its own, since a context never frees its constants.
struct Unit {
  llvm::LLVMContext context;
  llvm::Module module{"genome", context};

  Unit() {
    module.setTargetTriple(threadsTargetMachine().getTargetTriple().str());
    module.setDataLayout(threadsTargetMachine().createDataLayout());
  }

  void addEveryLevel(const ir::KernelCode& code) {
    for (const ir::SimdLevel level : ir::kSimdLevels)
      emitKernel(module, symbolName(level), code, level)->setVisibility(llvm::Function::HiddenVisibility);
  }

  std::unique_ptr<llvm::MemoryBuffer> compile() {
    return require(orc::SimpleCompiler(threadsTargetMachine())(module));
  }
};

/// Links object files into this process.
class Linker {
 public:
  /// Kernels share it, so that it outlives the last of them.
  static std::shared_ptr<Linker> instance() {
    static const auto linker = std::make_shared<Linker>();
    return linker;
  }

  Linker()
      : session_(require(orc::SelfExecutorProcessControl::Create())),
        layer_(session_),
        library_(session_.createBareJITDylib("kernels")) {}
  ~Linker() { llvm::consumeError(session_.endSession()); }

  std::string freshName() { return "kernel" + std::to_string(names_++); }

  orc::ResourceTrackerSP add(std::unique_ptr<llvm::MemoryBuffer> object) {
    orc::ResourceTrackerSP tracker = library_.createResourceTracker();
    require(layer_.add(tracker, std::move(object)));
    return tracker;
  }

  ir::KernelFunction* lookUp(const std::string& name) {
    return require(session_.lookup({&library_}, name)).getAddress().toPtr<ir::KernelFunction>();
  }

  void remove(orc::ResourceTracker& tracker) {
    llvm::consumeError(tracker.remove());
    session_.getSymbolStringPool()->clearDeadEntries();
  }

 private:
  orc::ExecutionSession session_;
  orc::ObjectLinkingLayer layer_;
  orc::JITDylib& library_;
  std::atomic<uint64_t> names_ = 0;
};

class JitKernel final : public ir::NativeKernel {
 public:
  JitKernel(ir::KernelFunction* function, std::shared_ptr<Linker> linker, orc::ResourceTrackerSP tracker)
      : NativeKernel(function), linker_(std::move(linker)), tracker_(std::move(tracker)) {}
  ~JitKernel() override { linker_->remove(*tracker_); }

 private:
  std::shared_ptr<Linker> linker_;
  orc::ResourceTrackerSP tracker_;
};

}  // namespace

bool isAvailable() { return true; }

std::unique_ptr<ir::Kernel> compile(const ir::KernelCode& code, ir::SimdLevel level) {
  const std::shared_ptr<Linker> linker = Linker::instance();
  const std::string name = linker->freshName();
  Unit unit;
  emitKernel(unit.module, name, code, level);
  orc::ResourceTrackerSP tracker = linker->add(unit.compile());
  return std::make_unique<JitKernel>(linker->lookUp(name), linker, std::move(tracker));
}

std::string emitObject(const ir::KernelCode& code) {
  Unit unit;
  unit.addEveryLevel(code);
  return unit.compile()->getBuffer().str();
}

std::string emitLlvm(const ir::KernelCode& code) {
  Unit unit;
  unit.addEveryLevel(code);
  std::string text;
  llvm::raw_string_ostream stream(text);
  unit.module.print(stream, nullptr);
  return text;
}

}  // namespace neurula::jit
