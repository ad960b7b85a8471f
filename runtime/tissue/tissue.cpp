#include "runtime/tissue/tissue.hpp"

#include <fmt/format.h>

#include <map>

#include "support/text.hpp"

namespace neurula {

Size Size::parse(std::string_view text, const Origin& origin) {
  const size_t cross = std::min(text.find_first_of("xX"), text.size());
  const auto width = parseNumber<uint64_t>(trim(text.substr(0, cross)));
  const auto height = parseNumber<uint64_t>(trim(text.substr(std::min(cross + 1, text.size()))));
  if (!width || !height || *width == 0 || *height == 0)
    throw origin.error(fmt::format("{} is not a tissue's size", quote(text)),
                       "write it as `WxH`, such as `12x12`");
  if (std::max(*width, *height) > kLongestSide)
    throw origin.error(
        fmt::format("a tissue of {0} is over the limit of {1}x{1}", quote(text), kLongestSide));
  return {static_cast<uint32_t>(*width), static_cast<uint32_t>(*height)};
}

std::vector<Founder> Tissue::founders() const {
  std::vector<Founder> cells;
  const auto addColumn = [&](ir::Kind kind, uint32_t count, uint32_t x) {
    for (uint32_t i = 0; i < count; ++i)
      cells.push_back({ir::Operand(kind, i), {x, (2 * i + 1) * size.height / (2 * count)}});
  };
  addColumn(ir::Kind::SensorType, sensors, 0);
  addColumn(ir::Kind::ActuatorType, actuators, size.width - 1);
  if (chemistry.rewardSensor) cells.push_back({ir::Operand(ir::Kind::RewardType), {size.width / 2, 0}});
  cells.push_back({ir::kStem, {size.width / 2, size.height / 2}});
  return cells;
}

void Tissue::validate(const Origin& origin) const {
  std::map<Position, ir::Operand> taken;
  for (const auto& [type, position] : founders()) {
    const auto [holder, isFree] = taken.emplace(position, type);
    if (isFree) continue;
    throw origin.error(
        fmt::format("`{}` and `{}` would both stand at ({}, {}) in a tissue of {}x{}", spell(holder->second),
                    spell(type), position.x, position.y, size.width, size.height),
        "give the tissue a larger size");
  }
}

}  // namespace neurula
