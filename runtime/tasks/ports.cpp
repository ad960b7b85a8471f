#include "runtime/tasks/ports.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace neurula {

ir::Operand Ports::port(std::string_view name, ir::KindSet kinds, const Origin& origin) const {
  std::vector<std::string> known;
  for (const ir::Kind kind : {ir::Kind::SensorType, ir::Kind::ActuatorType}) {
    const std::vector<std::string>& names = kind == ir::Kind::SensorType ? sensorNames : actuatorNames;
    for (uint32_t index = 0; kinds.contains(kind) && index < names.size(); ++index) {
      const ir::Operand type(kind, index);
      if (equalsIgnoringCase(name, names[index]) || equalsIgnoringCase(name, spell(type))) return type;
      known.push_back(names[index]);
    }
  }
  const char* sensor = kinds.contains(ir::Kind::ActuatorType) ? "sensor or actuator" : "sensor";
  throw origin.error(fmt::format("the world has no {} {}",
                                 kinds.contains(ir::Kind::SensorType) ? sensor : "actuator", quote(name)),
                     suggestion(name, known));
}

std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count) {
  std::vector<std::string> names(count);
  for (uint32_t index = 0; index < count; ++index) names[index] = spell(ir::Operand(kind, index));
  return names;
}

}  // namespace neurula
