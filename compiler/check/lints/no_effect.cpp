#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {
namespace {

/// Why a command that does not matter has no effect, as a clause.
std::string reasonFor(const Context& context, const ir::Item& command) {
  using ir::Effect;
  const bool isAbsent = !context.facts.exists(command.operand);
  const auto unread = [&] {
    return fmt::format("nothing that matters reads or follows {}", context.quotedOperand(command));
  };
  switch (context.effectOf(command)) {
    case Effect::Excite:
    case Effect::Inhibit: return command.gain() == 0 ? "its gain is 0" : "no `EXT` ever raises an activation";
    case Effect::Absorb:
      if (isAbsent) break;
      return unread();
    case Effect::Give: return context.facts.canDivide() ? unread() : "no cell divides";
    case Effect::Produce: return unread();
    case Effect::SwitchTransmitter:
      return context.facts.excitable() ? "nothing tells this transmitter from another"
                                       : "no neuron ever fires";
    case Effect::Strengthen:
    case Effect::Weaken:
    case Effect::Relax:
      if (isAbsent) break;
      return fmt::format("no `MOD+` or `MOD-` moves a weight for {} away from 1",
                         context.quotedOperand(command));
    case Effect::AimDivision:
      if (!context.facts.canDivide()) return "no cell divides";
      break;
    case Effect::GrowDendrite:
    case Effect::GrowAxon:
    case Effect::SteerAxon:
    case Effect::Move:
    // The rest are never reported.
    case Effect::None:
    case Effect::TuneLearning:
    case Effect::Divide:
    case Effect::Die: break;
  }
  NEURULA_ASSERT(isAbsent);
  return whyAbsent(context, command);
}

}  // namespace

void noEffect(Context& context) {
  for (const uint32_t index : context.genes()) {
    if (!context.mayFire(index)) continue;
    const std::span<const ir::Item> commands = context.module.genome[index].commands;
    const bool anyMatters =
        std::ranges::any_of(commands, [&](ir::Item command) { return context.usage.matters(command); });
    Span reported;  // The repeats of a command share one span, and get one warning.
    for (const ir::Item& command : commands) {
      const Span span = context.spanOf(command);
      if (context.effectOf(command) == ir::Effect::None || context.usage.matters(command) || span == reported)
        continue;
      reported = span;
      context
          .warn(Code::NoEffect, span,
                fmt::format("{} has no effect: {}", context.quoted(command), reasonFor(context, command)),
                "add what it needs, or remove it")
          .fix = anyMatters ? context.removal("Remove this command", span) : context.geneRemoval(index);
    }
  }
}

}  // namespace neurula::lints
