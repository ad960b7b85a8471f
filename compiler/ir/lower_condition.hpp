#pragma once

#include "compiler/ir/genome.hpp"
#include "compiler/ir/kernel_builder.hpp"

namespace neurula::ir {

/// A gene's value c, in any model. `read(atom)` gives the level of an atom's operand, or for `SUP` and
/// `NSUP` 1 where the cell has that type and 0 elsewhere.
template <class Reader>
KernelBuilder::Value lowerCondition(Gene gene, KernelBuilder& builder, Reader read) {
  const KernelBuilder::Value one = builder.constant(1);
  KernelBuilder::Value value = gene.start() == 0 ? builder.constant(0) : one;
  for (const Item& atom : gene.atoms) {
    if (info(atom.op).role != Role::Arithmetic) continue;
    value = builder.apply(primitiveOf(info(atom.op).combiner), value, read(atom));
    if (info(atom.op).complements) value = builder.apply(Primitive::Complement, value);
  }
  value = builder.apply(Primitive::Flush, value);
  for (const Item& atom : gene.atoms) {
    const Role role = info(atom.op).role;
    if (role != Role::TypeGuard && role != Role::LevelGuard) continue;
    value = atom.op == Op::Sup && value == one
                ? read(atom)
                : builder.apply(primitiveOf(info(atom.op).combiner), value, read(atom));
  }
  return builder.snapshot(value);
}

}  // namespace neurula::ir
