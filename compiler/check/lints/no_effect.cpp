#include "compiler/check/lints/lints.hpp"

namespace neurula::lints {
namespace {

using ir::Op;

std::string reasonFor(const Context& context, const ir::Item& command) {
  if (command.op == Op::Inh) return "no `EXT` ever raises an activation";
  if ((command.op == Op::Aim || command.op == Op::AimAway) && !context.facts.canDivide())
    return "no cell divides";
  if (command.op == Op::Prd || (command.op == Op::Abs && context.facts.exists(command.operand)))
    return fmt::format("nothing that matters reads or follows {}", context.quotedOperand(command));
  if (command.op == Op::Dfn)
    return context.facts.excitable() ? "nothing tells this transmitter from another" : "no neuron ever fires";
  if (!context.facts.exists(command.operand)) return whyAbsent(context, command);
  return fmt::format("no `MOD+` or `MOD-` moves a weight for {} away from 1", context.quotedOperand(command));
}

}  // namespace

void noEffect(Context& context) {
  for (const uint32_t index : context.genes()) {
    if (!context.mayFire(index)) continue;
    const std::span<const ir::Item> commands = context.module.genome[index].commands;
    const bool anyMatters =
        std::ranges::any_of(commands, [&](ir::Item command) { return context.usage.matters(command); });
    Span reported;
    for (const ir::Item& command : commands) {
      const Span span = context.spanOf(command);
      if (command.op == Op::Nop || context.usage.matters(command) || span == reported)
        continue;  // Repeats share a span.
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
