#include "compiler/check/lints/lints.hpp"

namespace neurula::lints {

void noSignal(Context& context) {
  bool readsInput = false;
  bool hasAxon = false;
  for (uint32_t index = 0; index < context.module.genome.size(); ++index) {
    if (!context.mayFire(index)) continue;
    const auto [atoms, commands] = context.module.genome[index];
    readsInput |= std::ranges::count(atoms, ir::kDefaultTransmitter, &ir::Item::operand) > 0;
    hasAxon |= std::ranges::count(commands, ir::Op::Gra, &ir::Item::op) > 0;
  }

  for (const uint32_t index : context.genes()) {
    if (!context.mayFire(index)) continue;
    for (const ir::Item& command : context.module.genome[index].commands) {
      const bool toSensor =
          command.op == ir::Op::Gdr && command.operand.is({ir::Kind::SensorType, ir::Kind::RewardType});
      const bool toActuator = command.op == ir::Op::Gra && command.operand.is(ir::Kind::ActuatorType);
      const auto warn = [&](std::string_view reason, std::string hint) {
        context.warn(Code::NoSignal, context.spanOf(command),
                     fmt::format("{} can never pass a signal: {}", context.quoted(command), reason),
                     std::move(hint));
      };
      if ((toSensor || toActuator) && !context.facts.excitable())
        return warn("no `EXT` is ever expressed", "add a gene such as `ADD[eNT] -> EXT`");
      if (toSensor && !readsInput)
        return warn("sensors send `eNT`, and no gene reads it", "add a gene such as `ADD[eNT] -> EXT`");
      if (toSensor && !hasAxon)
        return warn("only an axon can reach an actuator, and there is none",
                    "add a command such as `GRA[apt0]`");
    }
  }
}

}  // namespace neurula::lints
