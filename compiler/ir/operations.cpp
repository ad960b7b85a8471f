#include "compiler/ir/operations.hpp"

#include <algorithm>

#include "support/text.hpp"

namespace neurula::ir {

static_assert(std::ranges::all_of(kOperations,
                                  [](const Operation& entry) { return &info(entry.op) == &entry; }),
              "the table must be in the order of Op");

std::optional<Op> parseOperation(std::string_view spelling) {
  for (const Operation& operation : kOperations)
    if (equalsIgnoringCase(operation.spelling, spelling)) return operation.op;
  return std::nullopt;
}

float applyAtom(Op op, float value, float x) {
  const ScalarMachine machine;
  value = apply(machine, info(op).primitive, value, x, x);
  return info(op).complements ? apply(machine, Primitive::Complement, value, x, x) : value;
}

}  // namespace neurula::ir
