#include <limits>
#include <map>

#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {

void weightCanVanish(Context& context) {
  constexpr int kContexts = std::numeric_limits<ir::Contexts>::digits;
  // By transmitter and context, the most that `MOD-` has come to so far.
  std::map<ir::Operand, std::array<float, kContexts>> totals;
  for (const uint32_t index : context.genes()) {
    const std::span<const ir::Item> commands = context.module.genome[index].commands;
    if (!context.isWhole()) totals.clear();
    const ir::Contexts expressed = context.isWhole() ? context.facts.expressedIn(index) : 1;
    for (const ir::Item& command : commands) {
      if (context.effectOf(command) != ir::Effect::Weaken ||
          (context.isWhole() && !context.usage.matters(command)))
        continue;
      const float most = context.boundsOf(index, expressed).high;
      bool reachesOne = false;
      for (int bit = 0; bit < kContexts; ++bit)
        if ((expressed >> bit & 1) != 0) reachesOne |= (totals[command.operand][bit] += most) >= 1;
      if (!reachesOne) continue;
      context.warn(Code::WeightCanVanish, context.spanOf(command),
                   fmt::format("{} can reach 1{}, which zeroes a weight for good", context.quoted(command),
                               most < 1 ? " with those before it" : ""),
                   "scale the condition down, as with `MUL[0.1]`");
      totals.erase(command.operand);
      break;
    }
  }
}

}  // namespace neurula::lints
