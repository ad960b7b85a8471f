#include "compiler/ir/operations.hpp"

#include <algorithm>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula::ir {
namespace {

/// For each stored code, its operation.
constexpr auto kByCode = [] {
  std::array<std::optional<Op>, 256> byCode;
  for (const Operation& row : kOperations) byCode[row.code] = row.op;
  return byCode;
}();

}  // namespace

static_assert(std::ranges::all_of(kOperations, [](const Operation& row) { return &info(row.op) == &row; }),
              "the table must be in the order of Op");
static_assert(std::ranges::all_of(kOperations,
                                  [](const Operation& row) { return kByCode[row.code] == row.op; }),
              "each operation needs a stored code of its own");

std::optional<Op> parseOperation(std::string_view spelling) {
  for (const Operation& operation : kOperations)
    if (equalsIgnoringCase(operation.spelling, spelling)) return operation.op;
  return std::nullopt;
}

std::optional<Op> operationWithCode(uint32_t code) {
  return code < kByCode.size() ? kByCode[code] : std::nullopt;
}

Primitive primitiveOf(Combiner combiner) {
  switch (combiner) {
    case Combiner::Add: return Primitive::AddCapped;
    case Combiner::Subtract: return Primitive::SubFloored;
    case Combiner::Multiply: return Primitive::Multiply;
    case Combiner::Min: return Primitive::Min;
    case Combiner::Max: return Primitive::Max;
    case Combiner::IfAny: return Primitive::IfAny;
    case Combiner::IfNone: return Primitive::IfNone;
    case Combiner::None: break;
  }
  return Primitive::Copy;
}

float applyAtom(Op op, float value, float x) {
  NEURULA_ASSERT(info(op).role == Role::Arithmetic);
  const ScalarMachine machine;
  value = apply(machine, primitiveOf(info(op).combiner), value, x, x);
  return info(op).complements ? apply(machine, Primitive::Complement, value, x, x) : value;
}

}  // namespace neurula::ir
