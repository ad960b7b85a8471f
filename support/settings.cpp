#include "support/settings.hpp"

#include "support/numbers.hpp"

namespace neurula {
namespace {

[[noreturn]] void refuse(const Assignment& assignment, std::string_view hint) {
  throw assignment.origin.error(
      fmt::format("{} cannot be {}", quote(assignment.name), quote(assignment.value)), hint);
}

template <class Number>
Number requireWithin(std::optional<Number> value, const Assignment& assignment, Bounds bounds,
                     std::string_view what) {
  const auto low = static_cast<Number>(bounds.low);
  const auto high = static_cast<Number>(bounds.high);
  if (value && *value >= low && (bounds.highExcluded ? *value < high : *value <= high)) return *value;
  refuse(assignment, fmt::format("give {} in [{}, {}{}", what, low, high, bounds.highExcluded ? ")" : "]"));
}

}  // namespace

Assignment Assignment::parse(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos)
    throw Error(fmt::format("the setting {} has no value", quote(text)), "write it as `name=value`");
  return {std::string(trim(text.substr(0, equals))), std::string(trim(text.substr(equals + 1)))};
}

void parseValue(const Assignment& assignment, Bounds bounds, float& target) {
  target = requireWithin(parseFloat(assignment.value), assignment, bounds, "a number");
}

void parseValue(const Assignment& assignment, Bounds bounds, uint32_t& target) {
  target = requireWithin(parseNumber<uint32_t>(assignment.value), assignment, bounds, "a whole number");
}

void parseValue(const Assignment& assignment, Bounds /*bounds*/, bool& target) {
  target = equalsIgnoringCase(assignment.value, "true");
  if (!target && !equalsIgnoringCase(assignment.value, "false")) refuse(assignment, "give `true` or `false`");
}

uint32_t parseChoice(const Assignment& assignment, std::span<const std::string_view> choices) {
  for (uint32_t index = 0; index < choices.size(); ++index)
    if (equalsIgnoringCase(assignment.value, choices[index])) return index;
  refuse(assignment, fmt::format("choose from {}", fmt::join(choices, ", ")));
}

}  // namespace neurula
