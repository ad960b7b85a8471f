#include "runtime/data/encoding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "runtime/data/cells.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

/// Gives ports names that a world file accepts.
class PortNamer {
 public:
  std::string nameFor(std::string_view text, ir::Operand port) {
    constexpr size_t kLongest = 40;
    std::string name(text);
    std::ranges::replace_if(name, std::not_fn(continuesName), ' ');
    name = withSingleSpaces(name).substr(0, kLongest);
    std::ranges::replace(name, ' ', '_');
    if (std::ranges::none_of(name, startsName)) return ir::spell(port);
    if (!startsName(name.front())) name.insert(0, "x");
    if (const auto substrate = ir::parseSubstrate(name);
        substrate && substrate->substrate.is({ir::Kind::SensorType, ir::Kind::ActuatorType}))
      return ir::spell(port);
    std::string unique = name;
    for (int number = 2; !take(unique); ++number) unique = fmt::format("{}_{}", name, number);
    return unique;
  }

 private:
  bool take(std::string name) {
    std::ranges::transform(name, name.begin(), toLower);
    return taken_.insert(name).second;
  }

  std::set<std::string> taken_{kReservedPortNames.begin(), kReservedPortNames.end()};
};

}  // namespace

// The C that `neurula build` writes does the same arithmetic, in the same order.
float ColumnEncoding::inputLevel(double value) const {
  if (std::isnan(value)) value = missing;
  if (scale.empty()) return static_cast<float>(std::clamp(value, 0.0, 1.0));
  size_t piece = 0;
  while (piece + 2 < scale.size() && value > scale[piece + 1]) ++piece;
  const double share =
      (static_cast<double>(piece) + (value - scale[piece]) / (scale[piece + 1] - scale[piece])) /
      static_cast<double>(scale.size() - 1);
  const double inner = kSpan * share;
  if (share < 0) return static_cast<float>(kMargin * kMargin / (kMargin - inner));
  if (share > 1) return static_cast<float>(1 - kMargin * kMargin / (kMargin + (inner - kSpan)));
  return static_cast<float>(kMargin + inner);
}

double ColumnEncoding::targetLevel(double value) const {
  return scale.empty() ? value : kMargin + kSpan * (value - scale[0]) / (scale[1] - scale[0]);
}

std::vector<uint32_t> ColumnEncoding::categoriesOf(const DataColumn& texts) const {
  std::map<std::string, uint32_t> byKey;
  for (uint32_t index = 0; const std::string& category : categories)
    byKey.emplace(categoryKey(category), index++);
  std::vector<uint32_t> byLabel, byRow;
  for (const std::string& label : texts.labels) {
    const auto found = byKey.find(categoryKey(label));
    byLabel.push_back(found == byKey.end() ? kNoCategory : found->second);
  }
  for (const uint32_t code : texts.codes) byRow.push_back(byLabel[code]);
  return byRow;
}

uint32_t Encoding::sensors() const {
  size_t count = 0;
  for (const ColumnEncoding& input : inputs) count += input.sensors();
  return count;
}

Ports Encoding::ports() const {
  Ports ports;
  PortNamer namer;
  const auto add = [&](std::vector<std::string>& names, ir::Kind kind, const ColumnEncoding& column,
                       size_t count) {
    if (column.categories.empty())
      names.push_back(namer.nameFor(column.name, ir::Operand(kind, names.size())));
    for (const std::string& category :
         std::span(column.categories).last(std::min(count, column.categories.size())))
      names.push_back(namer.nameFor(column.name + ' ' + category, ir::Operand(kind, names.size())));
  };
  add(ports.actuatorNames, ir::Kind::ActuatorType, target, actuators());
  for (const ColumnEncoding& input : inputs)
    add(ports.sensorNames, ir::Kind::SensorType, input, input.sensors());
  return ports;
}

TableRequest Encoding::request(bool withTarget) const {
  TableRequest request{.readsOthers = false};
  const auto add = [&](const ColumnEncoding& column) {
    request.expected.push_back(column.name);
    if (!column.categories.empty()) request.asTexts.push_back(column.name);
  };
  std::ranges::for_each(inputs, add);
  if (withTarget) add(target);
  return request;
}

double Encoding::decode(const float* outputs, size_t stride) const {
  if (!hasClasses())
    return target.scale[0] + (outputs[0] - ColumnEncoding::kMargin) / ColumnEncoding::kSpan *
                                 (target.scale[1] - target.scale[0]);
  if (target.categories.empty()) return outputs[0] >= 0.5F ? 1 : 0;
  uint32_t best = 0;
  for (uint32_t index = 1; index < actuators(); ++index)
    if (outputs[index * stride] > outputs[best * stride]) best = index;
  return best;
}

std::string Encoding::spell(double prediction) const {
  if (!target.categories.empty()) return target.categories.at(static_cast<size_t>(prediction));
  if (hasClasses()) return fmt::to_string(prediction);
  // An output has about seven digits of the scale's width, and a number far from 0 needs more to show those.
  int digits = 7;
  for (double width = target.scale[1] - target.scale[0]; digits < 17 && width < std::fabs(prediction) / 10;
       width *= 10)
    ++digits;
  return fmt::to_string(parseNumber<double>(fmt::format("{:.{}g}", prediction, digits)).value());
}

InputEncoder::InputEncoder(const Encoding& encoding, const DataTable& table) : encoding_(encoding) {
  std::set<const DataColumn*> taken;
  for (const ColumnEncoding& input : encoding.inputs) {
    const DataColumn& column = table.column(input.name);
    if (!taken.insert(&column).second)
      throw Error(
          fmt::format("the column {} of {} could be either of two inputs", quote(column.name), table.title()),
          "give each input a column with exactly its name");
    if (column.size() != table.rows())
      throw Error(fmt::format("the column {} has {}, and the first has {}", quote(column.name),
                              counted(column.size(), "row"), withCommas(table.rows())));
    if (input.categories.empty()) {
      addNumbers(input, table.numbersOf(column, input.unit));
    } else {
      addCategories(input, column.asTexts());
    }
  }
}

void InputEncoder::addNumbers(const ColumnEncoding& input, const std::vector<double>& numbers) {
  std::vector<float>& levels = values_.emplace_back(numbers.size());
  std::ranges::transform(numbers, levels.begin(), [&](double value) { return input.inputLevel(value); });
  if (const size_t count = std::ranges::count_if(numbers, [](double value) { return std::isnan(value); }))
    notes_.push_back(fmt::format("{} has no value in {}, where {} takes its place.", quote(input.name),
                                 counted(count, "row"), input.missing));
}

void InputEncoder::addCategories(const ColumnEncoding& input, const DataColumn& texts) {
  const float absent = input.sensors() == 1 ? static_cast<float>(input.missing) : -1;
  std::vector<float>& values = values_.emplace_back();
  size_t missing = 0, unknown = 0;
  std::string example;
  for (size_t row = 0; const uint32_t category : input.categoriesOf(texts)) {
    const std::string& text = texts.text(row++);
    values.push_back(category == ColumnEncoding::kNoCategory ? absent : static_cast<float>(category));
    if (category != ColumnEncoding::kNoCategory) continue;
    if (isMissingMark(text)) {
      ++missing;
    } else if (unknown++ == 0) {
      example = fmt::format("{} in row {}", quote(text), withCommas(row));
    }
  }
  if (missing > 0)
    notes_.push_back(fmt::format("{} has no value in {}.", quote(input.name), counted(missing, "row")));
  if (unknown > 0)
    notes_.push_back(
        fmt::format("In {}, {} has a category that no training row has, such as {}. It counts as missing.",
                    counted(unknown, "row"), quote(input.name), example));
}

Rows InputEncoder::encode(std::span<const uint32_t> rows) const {
  Rows result{encoding_.sensors(), encoding_.actuators(), std::vector<uint32_t>(rows.size(), 1)};
  result.values.resize(rows.size() * (result.sensors + result.actuators));
  float* next = result.values.data();
  for (const uint32_t row : rows) {
    for (size_t input = 0; input < values_.size(); ++input) {
      const float value = values_[input][row];
      const size_t sensors = encoding_.inputs[input].sensors();
      if (sensors == 1) *next = value;
      if (sensors > 1 && value >= 0) next[static_cast<size_t>(value)] = 1;
      next += sensors;
    }
    next += result.actuators;
  }
  return result;
}

}  // namespace neurula
