#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {
namespace {

using ir::Role;

/// Moves the guards that stand before the first arithmetic to the end, so that the arithmetic sets the start.
Fix guardsLast(const Context& context, ir::Gene gene, std::span<const ir::Item> before) {
  const Source& source = *context.module.root().source;
  Fix fix{"Move `ANY` and `NNY` last (changes behaviour)"};
  std::string moved;
  for (const ir::Item& atom : before) {
    if (info(atom.op).role != Role::LevelGuard) continue;
    moved.append(" ").append(source.text(context.spanOf(atom)));
    fix.edits.push_back(context.removal({}, context.spanOf(atom)).edits.front());
    if (fix.edits.size() > 1)
      fix.edits.back().span.begin = std::max(fix.edits.back().span.begin, fix.edits.end()[-2].span.end);
  }
  const uint32_t end = context.spanOf(gene.atoms.back()).end;
  fix.edits.push_back({{end, end}, moved});
  return fix;
}

}  // namespace

void alreadyOne(Context& context) {
  for (const uint32_t index : context.genes()) {
    const ir::Gene gene = context.module.genome[index];
    Bounds value{gene.start(), gene.start()};
    bool isFirst = true;
    for (const ir::Item& atom : gene.atoms) {
      if (info(atom.op).role != Role::Arithmetic) continue;
      if ((atom.op == ir::Op::Add || atom.op == ir::Op::Or) && value.low == 1) {
        Diagnostic& warning =
            context.warn(Code::AlreadyOne, context.spanOf(atom),
                         fmt::format("{} changes nothing: the value is already 1", context.quoted(atom)),
                         isFirst ? "`ANY` and `NNY` start the value at 1, so move them after the arithmetic"
                                 : "the atoms before it always come to 1");
        if (isFirst) warning.fix = guardsLast(context, gene, {gene.atoms.data(), &atom});
        break;
      }
      value = value.after(atom.op, atom.operand.is(ir::Kind::Number)
                                       ? Bounds{atom.operand.value(), atom.operand.value()}
                                       : Bounds{});
      isFirst = false;
    }
  }
}

}  // namespace neurula::lints
