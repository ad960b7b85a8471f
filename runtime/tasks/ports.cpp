#include "runtime/tasks/ports.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace neurula {

ir::Operand Ports::port(std::string_view name, ir::KindSet kinds, const Origin& origin) const {
  const CellName wanted = CellName::parse(name);
  std::vector<std::string> known;
  for (const ir::Kind kind : {ir::Kind::SensorType, ir::Kind::ActuatorType}) {
    const std::vector<std::string>& names = kind == ir::Kind::SensorType ? sensorNames : actuatorNames;
    uint32_t typesSeen = 0;
    for (uint32_t index = 0; kinds.contains(kind) && index < names.size(); ++index) {
      const CellName cell = CellName::parse(names[index]);
      typesSeen += cell.segment.value_or(0) == 0 ? 1 : 0;
      if (cell.segment == wanted.segment &&
          (equalsIgnoringCase(wanted.type, cell.type) ||
           equalsIgnoringCase(wanted.type, spell(ir::Operand(kind, typesSeen - 1)))))
        return ir::Operand(kind, index);
      known.push_back(names[index]);
    }
  }
  const char* sensor = kinds.contains(ir::Kind::ActuatorType) ? "sensor or actuator" : "sensor";
  throw origin.error(fmt::format("the world has no {} {}",
                                 kinds.contains(ir::Kind::SensorType) ? sensor : "actuator", quote(name)),
                     suggestion(name, known));
}

Ports Ports::types() const {
  const auto typesOf = [](const std::vector<std::string>& names) {
    std::vector<std::string> types;
    for (const std::string& name : names)
      if (const CellName cell = CellName::parse(name); cell.segment.value_or(0) == 0)
        types.emplace_back(cell.type);
    return types;
  };
  return {typesOf(sensorNames), typesOf(actuatorNames)};
}

std::vector<std::string> defaultNames(ir::Kind kind, uint32_t count) {
  std::vector<std::string> names(count);
  for (uint32_t index = 0; index < count; ++index) names[index] = spell(ir::Operand(kind, index));
  return names;
}

std::vector<std::string> cellNames(const std::vector<std::string>& typeNames, ir::Kind kind,
                                   Segmentation segmentation) {
  if (!segmentation.hasArrays(kind)) return typeNames;
  std::vector<std::string> names;
  for (const std::string& type : typeNames)
    for (uint32_t segment = 0; segment < segmentation.segments; ++segment)
      names.push_back(fmt::format("{}[{}]", type, segment));
  return names;
}

std::vector<std::string> defaultCellNames(ir::Kind kind, uint32_t cells, Segmentation segmentation) {
  return cellNames(defaultNames(kind, cells / segmentation.cellsInType(kind)), kind, segmentation);
}

CellName CellName::parse(std::string_view name) {
  const size_t open = name.rfind('[');
  if (open == std::string_view::npos || !name.ends_with(']')) return {name};
  const std::optional<uint32_t> segment =
      parseNumber<uint32_t>(trim(name.substr(open + 1, name.size() - open - 2)));
  return segment ? CellName{trim(name.substr(0, open)), segment} : CellName{name};
}

}  // namespace neurula
