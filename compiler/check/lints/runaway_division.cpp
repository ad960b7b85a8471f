#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {

void runawayDivision(Context& context) {
  // Where cells die too, division may be there to replace them.
  if (std::ranges::count(context.module.genome.items(), ir::Op::Die, &ir::Item::op) > 0) return;
  for (const uint32_t index : context.genes()) {
    if (!context.mayFire(index)) continue;
    for (const ir::Item& command : context.module.genome[index].commands) {
      if (command.op != ir::Op::Spl ||
          context.boundsOf(index, context.facts.contextsOf(command.operand) & ir::kMature).low == 0)
        continue;
      context.warn(Code::RunawayDivision, context.spanOf(command),
                   fmt::format("{} fills the tissue: its daughters express it too, in every step",
                               context.quoted(command)),
                   "keep it to the mother's type with `SUP`, and to one step with `NNY` on a protein that "
                   "she then makes");
      break;
    }
  }
}

}  // namespace neurula::lints
