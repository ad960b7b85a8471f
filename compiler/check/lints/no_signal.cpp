#include <set>

#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {

void noSignal(Context& context) {
  std::set<ir::Operand> read;
  bool hasAxon = false;
  for (uint32_t index = 0; index < context.module.genome.size(); ++index) {
    if (!context.mayFire(index)) continue;
    const auto [atoms, commands] = context.module.genome[index];
    for (const ir::Item atom : atoms) read.insert(atom.operand);
    for (const ir::Item command : commands) hasAxon |= context.effectOf(command) == ir::Effect::GrowAxon;
  }

  for (const uint32_t index : context.genes()) {
    if (!context.mayFire(index)) continue;
    for (const ir::Item& command : context.module.genome[index].commands) {
      const bool toSensor = context.effectOf(command) == ir::Effect::GrowDendrite &&
                            command.operand.is({ir::Kind::SensorType, ir::Kind::RewardType});
      const bool toActuator =
          context.effectOf(command) == ir::Effect::GrowAxon && command.operand.is(ir::Kind::ActuatorType);
      const auto warn = [&](std::string_view reason, std::string hint) {
        context.warn(Code::NoSignal, context.spanOf(command),
                     fmt::format("{} can never pass a signal: {}", context.quoted(command), reason),
                     std::move(hint));
      };
      if ((toSensor || toActuator) && !context.facts.excitable())
        return warn("no `EXT` is ever expressed", "add a gene such as `ADD[eNT] -> EXT`");
      if (toSensor && !read.contains(ir::kDefaultTransmitter) &&
          !read.contains(ir::Operand::receptor(command.operand)))
        return warn(
            fmt::format("sensors send `eNT`, and no gene reads that or `@{}`", spell(command.operand)),
            "add a gene such as `ADD[eNT] -> EXT`");
      if (toSensor && !hasAxon)
        return warn("only an axon can reach an actuator, and there is none",
                    "add a command such as `GRA[apt0]`");
    }
  }
}

}  // namespace neurula::lints
