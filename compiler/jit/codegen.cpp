#include "compiler/jit/codegen.hpp"

#include <llvm/ADT/MapVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/TargetParser/Triple.h>

#include <span>

namespace neurula::jit {
namespace {

using llvm::Value;

/// LLVM's time grows faster than a block's length, so a long kernel becomes a function for each part.
constexpr size_t kPartLength = 256;

struct Target {
  const char* cpu;
  unsigned lanes;
};

constexpr std::array<Target, ir::kSimdLevels.size()> kTargets{
    {{"x86-64", 4}, {"x86-64-v3", 8}, {"x86-64-v4", 16}}};

/// The machine for `ir::apply`. Without fast-math flags, LLVM keeps every rounding.
struct LlvmMachine {
  llvm::IRBuilder<>& builder;
  Value* threshold;

  Value* constant(float value) const { return llvm::ConstantFP::get(threshold->getType(), value); }
  Value* zero() const { return constant(0); }
  Value* one() const { return constant(1); }
  Value* add(Value* a, Value* b) const { return builder.CreateFAdd(a, b); }
  Value* subtract(Value* a, Value* b) const { return builder.CreateFSub(a, b); }
  Value* multiply(Value* a, Value* b) const { return builder.CreateFMul(a, b); }
  Value* min(Value* a, Value* b) const { return builder.CreateSelect(builder.CreateFCmpOLT(a, b), a, b); }
  Value* max(Value* a, Value* b) const { return builder.CreateSelect(builder.CreateFCmpOGT(a, b), a, b); }
  Value* ifZero(Value* test, Value* then, Value* otherwise) const {
    return builder.CreateSelect(builder.CreateFCmpOEQ(test, zero()), then, otherwise);
  }
  Value* flush(Value* a) const {
    return builder.CreateSelect(builder.CreateFCmpOGE(a, threshold), a, zero());
  }
};

class KernelEmitter {
 public:
  KernelEmitter(llvm::Module& module, const ir::KernelCode& code, ir::SimdLevel level)
      : module_(module),
        code_(code),
        target_(kTargets[static_cast<size_t>(level)]),
        builder_(module.getContext()),
        vector_(llvm::FixedVectorType::get(builder_.getFloatTy(), target_.lanes)),
        lastRead_(code.rows) {
    for (const auto& [row, value] : code.constants) constants_[row] = llvm::ConstantFP::get(vector_, value);
    for (size_t index = 0; index < code.instructions.size(); ++index)
      for (const ir::Row row :
           {code.instructions[index].a, code.instructions[index].b, code.instructions[index].c})
        if (row != ir::kNoRow) lastRead_[row] = index;
  }

  llvm::Function* emit(const std::string& name) {
    const size_t count = code_.instructions.size();
    if (count <= kPartLength) return emitPart(name, 0, count);

    std::vector<llvm::Function*> parts;
    for (size_t begin = 0; begin < count;) {
      size_t end = std::min(begin + kPartLength, count);
      while (end < count && code_.instructions[end].a == ir::kNoRow) ++end;
      parts.push_back(emitPart(name + ".part", begin, end));
      parts.back()->setLinkage(llvm::Function::InternalLinkage);
      begin = end;
    }
    llvm::Function* whole = startFunction(name);
    for (llvm::Function* part : parts)
      builder_.CreateCall(part, {whole->getArg(0), whole->getArg(1), whole->getArg(2)});
    builder_.CreateRetVoid();
    return whole;
  }

 private:
  llvm::Function* startFunction(const std::string& name) {
    auto* type = llvm::FunctionType::get(
        builder_.getVoidTy(), {builder_.getPtrTy(), builder_.getInt64Ty(), builder_.getFloatTy()}, false);
    llvm::Function* function = llvm::Function::Create(type, llvm::Function::ExternalLinkage, name, module_);
    function->addFnAttr(llvm::Attribute::NoUnwind);
    if (llvm::Triple(module_.getTargetTriple()).isX86()) function->addFnAttr("target-cpu", target_.cpu);
    rows_ = function->getArg(0);
    rows_->setName("rows");
    function->getArg(1)->setName("lanes");
    function->getArg(2)->setName("threshold");
    builder_.SetInsertPoint(llvm::BasicBlock::Create(module_.getContext(), "entry", function));
    return function;
  }

  llvm::Function* emitPart(const std::string& name, size_t begin, size_t end) {
    llvm::Function* function = startFunction(name);
    const LlvmMachine machine{builder_, builder_.CreateVectorSplat(target_.lanes, function->getArg(2))};
    llvm::BasicBlock* entry = builder_.GetInsertBlock();
    auto* loop = llvm::BasicBlock::Create(module_.getContext(), "vectors", function);
    auto* done = llvm::BasicBlock::Create(module_.getContext(), "done", function);
    builder_.CreateBr(loop);

    builder_.SetInsertPoint(loop);
    lane_ = builder_.CreatePHI(builder_.getInt64Ty(), 2, "lane");
    emitBody(machine, begin, end);
    Value* next = builder_.CreateAdd(lane_, builder_.getInt64(target_.lanes));
    lane_->addIncoming(builder_.getInt64(0), entry);
    lane_->addIncoming(next, loop);
    builder_.CreateCondBr(builder_.CreateICmpULT(next, function->getArg(1)), loop, done);

    builder_.SetInsertPoint(done);
    builder_.CreateRetVoid();
    return function;
  }

  /// Scratch rows stay in registers, unless a later part reads them.
  void emitBody(const LlvmMachine& machine, size_t begin, size_t end) {
    values_.clear();
    Value* result = nullptr;
    for (const auto& [primitive, a, b, c, out] : std::span(code_.instructions).subspan(begin, end - begin)) {
      Value* first = a == ir::kNoRow ? result : read(a);
      Value* second = read(b);
      result = ir::apply(machine, primitive, first, second, read(c));
      if (out == ir::kNoRow) continue;
      values_[out] = result;
      if (out < code_.firstScratch) builder_.CreateStore(result, address(out));
    }
    for (const auto& [row, value] : values_)
      if (row >= code_.firstScratch && lastRead_[row] >= end) builder_.CreateStore(value, address(row));
  }

  Value* address(ir::Row row) {
    Value* start = builder_.CreateLoad(builder_.getPtrTy(),
                                       builder_.CreateConstGEP1_64(builder_.getPtrTy(), rows_, row));
    return builder_.CreateGEP(builder_.getFloatTy(), start, lane_);
  }

  Value* read(ir::Row row) {
    if (row == ir::kNoRow) return nullptr;
    if (Value* constant = constants_.lookup(row)) return constant;
    Value*& value = values_[row];
    if (value == nullptr) value = builder_.CreateLoad(vector_, address(row));
    return value;
  }

  llvm::Module& module_;
  const ir::KernelCode& code_;
  Target target_;
  llvm::IRBuilder<> builder_;
  llvm::Type* vector_;
  std::vector<size_t> lastRead_;
  llvm::DenseMap<ir::Row, Value*> constants_;

  // For the part being emitted:
  Value* rows_ = nullptr;
  llvm::PHINode* lane_ = nullptr;
  llvm::MapVector<ir::Row, Value*> values_;
};

}  // namespace

llvm::Function* emitKernel(llvm::Module& module, const std::string& name, const ir::KernelCode& code,
                           ir::SimdLevel level) {
  return KernelEmitter(module, code, level).emit(name);
}

}  // namespace neurula::jit
