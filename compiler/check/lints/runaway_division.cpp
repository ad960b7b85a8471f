#include <array>
#include <bit>
#include <limits>

#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {
namespace {

constexpr int kContextBits = std::numeric_limits<ir::Contexts>::digits;

/// The mature contexts in which a gene with an `SPL` is sure to have a value above 0.
ir::Contexts sureMothers(const Context& context, uint32_t gene) {
  if (std::ranges::count(context.module.genome[gene].commands, ir::Op::Spl, &ir::Item::op) == 0) return 0;
  ir::Contexts sure = 0;
  for (ir::Contexts left = context.facts.expressedIn(gene) & ir::kMature; left != 0; left &= left - 1) {
    const ir::Contexts mother = ir::Contexts{1} << std::countr_zero(left);
    if (context.boundsOf(gene, mother).low > 0) sure |= mother;
  }
  return sure;
}

ir::Contexts daughtersOf(const Context& context, ir::Item division) {
  return context.facts.contextsOf(division.operand) & ir::kMature;
}

/// For each mature context, those that descend from it by divisions which never stop.
std::array<ir::Contexts, kContextBits> findDescendants(const Context& context) {
  std::array<ir::Contexts, kContextBits> descendants{};
  for (uint32_t gene = 0; gene < context.module.genome.size(); ++gene)
    for (ir::Contexts left = sureMothers(context, gene); left != 0; left &= left - 1)
      for (const ir::Item command : context.module.genome[gene].commands)
        if (command.op == ir::Op::Spl) descendants[std::countr_zero(left)] |= daughtersOf(context, command);
  for (int between = 0; between < kContextBits; ++between)
    for (ir::Contexts& each : descendants)
      if ((each >> between & 1) != 0) each |= descendants[between];
  return descendants;
}

}  // namespace

void runawayDivision(Context& context) {
  // Where cells die too, division may be there to replace them.
  if (std::ranges::count(context.module.genome.items(), ir::Op::Die, &ir::Item::op) > 0) return;
  const std::array<ir::Contexts, kContextBits> descendants = findDescendants(context);
  for (const uint32_t index : context.genes()) {
    const ir::Contexts mothers = sureMothers(context, index);
    for (const ir::Item& command : context.module.genome[index].commands) {
      if (command.op != ir::Op::Spl || mothers == 0) continue;
      const ir::Contexts daughters = daughtersOf(context, command);
      const bool inDaughters = (daughters & mothers) != 0;
      if (!inDaughters && (descendants[std::countr_zero(daughters)] & mothers) == 0) continue;
      context.warn(Code::RunawayDivision, context.spanOf(command),
                   fmt::format("{} fills the tissue: its daughters{} express it too, in every step",
                               context.quoted(command), inDaughters ? "" : "' descendants"),
                   "keep it to the mother's type with `SUP`, and to one step with `NNY` on a protein that "
                   "she then makes");
      break;
    }
  }
}

}  // namespace neurula::lints
