#include "runtime/tasks/pattern.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <tuple>

#include "support/text.hpp"

namespace neurula {
namespace {

constexpr char kStemSymbol = 'c';
constexpr char kEmptySymbol = '.';
constexpr char kUnscoredSymbol = '?';

ir::Operand typeOfSymbol(char symbol) {
  if (isDigit(symbol)) return ir::Operand(ir::Kind::NeuronType, symbol - '0');
  return symbol == kStemSymbol ? ir::kStem : ir::Operand();
}

/// The symbols on one line of a drawing. `row` counts from 1.
std::string readSymbols(std::string_view line, uint32_t row, const Origin& origin) {
  std::string symbols;
  for (size_t at = 0; at < line.size(); ++at) {
    const char symbol = toLower(line[at]);
    if (symbol == ' ' || symbol == '\t' || symbol == '\r') continue;
    if (!isDigit(symbol) && symbol != kStemSymbol && symbol != kEmptySymbol && symbol != kUnscoredSymbol)
      throw origin.error(
          fmt::format("row {} of the pattern has {}", row,
                      quote(line.substr(at, std::max<size_t>(1, characterLength(line.substr(at)))))),
          "draw `acpt0` to `acpt9` as digits, `cpt` as `c`, an empty site as `.`, and any as `?`");
    symbols += symbol;
  }
  return symbols;
}

}  // namespace

PatternTask::PatternTask(std::string_view drawing, const Origin& origin) {
  while (!drawing.empty()) {
    const size_t end = std::min(drawing.find('\n'), drawing.size());
    const std::string row = readSymbols(drawing.substr(0, end), size_.height + 1, origin);
    drawing.remove_prefix(std::min(end + 1, drawing.size()));
    if (row.empty()) continue;
    if (size_.height > 0 && row.size() != size_.width)
      throw origin.error(fmt::format("row {} of the pattern has {}, and the first has {}", size_.height + 1,
                                     counted(row.size(), "site"), size_.width));
    size_ = {static_cast<uint32_t>(row.size()), size_.height + 1};
    if (std::max(size_.width, size_.height) > Size::kLongestSide)
      throw origin.error(fmt::format("the pattern is over the limit of {0}x{0}", Size::kLongestSide));
    symbols_ += row;
  }
  findRegions();
  if (regionCount_ == 0)
    throw origin.error("the pattern has no site to score", "draw a line for each row of the tissue");
}

void PatternTask::findRegions() {
  constexpr uint32_t kTileSide = 3;
  std::map<std::tuple<uint32_t, uint32_t, char>, uint32_t> numbers;
  regions_.resize(symbols_.size());
  for (uint32_t site = 0; site < symbols_.size(); ++site) {
    if (symbols_[site] == kUnscoredSymbol) continue;
    const std::tuple key(site / size_.width / kTileSide, site % size_.width / kTileSide, symbols_[site]);
    regions_[site] = numbers.try_emplace(key, numbers.size()).first->second;
  }
  regionCount_ = numbers.size();
}

std::vector<ir::Operand> PatternTask::types() const {
  std::set<ir::Operand> types;
  for (const char symbol : symbols_) types.insert(typeOfSymbol(symbol));
  types.erase(ir::Operand());
  return {types.begin(), types.end()};
}

uint64_t PatternTask::length() const {
  constexpr uint64_t kStepsForSite = 5;
  return kStepsForSite * std::max({Size().width, size_.width, size_.height});
}

Tally PatternTask::score(std::span<const ir::Operand> found, float tolerance, CaseErrors* errors) const {
  uint32_t scored = 0;
  uint32_t wrong = 0;
  for (size_t site = 0; site < symbols_.size(); ++site) {
    if (symbols_[site] == kUnscoredSymbol) continue;
    const uint32_t error = found[site] == typeOfSymbol(symbols_[site]) ? 0 : 1;
    ++scored;
    wrong += error;
    if (errors == nullptr || errors->cases.empty()) continue;
    errors->cases[regions_[site] % errors->cases.size()].add(static_cast<float>(error));
    errors->totals.byExpectation[symbols_[site] == kEmptySymbol ? 0 : 1].add(static_cast<float>(error));
    errors->totals.outputVaried |= found[site] != found.front();
  }
  const float error = static_cast<float>(wrong) / static_cast<float>(scored);
  return {.totalReward = static_cast<double>(scored - wrong) / scored,
          .scoredSteps = 1,
          .worstError = error,
          .misses = error < tolerance ? 0U : 1U};
}

std::string PatternTask::toToml() const {
  std::string toml = "pattern = '''\n";
  for (uint32_t y = 0; y < size_.height; ++y)
    toml +=
        fmt::format("{}{}\n", y % 2 == 0 ? "" : " ",
                    fmt::join(std::string_view(symbols_).substr(size_t{y} * size_.width, size_.width), " "));
  return toml + "'''\n";
}

std::shared_ptr<const Task> makeFrenchFlagTask() {
  constexpr size_t kWidth = 12;
  constexpr size_t kRowsInBand = 6;
  std::string drawing;
  for (const char band : {'0', '1', '2'})
    for (size_t row = 0; row < kRowsInBand; ++row) drawing.append(kWidth, band).push_back('\n');
  return std::make_shared<PatternTask>(drawing, Origin());
}

}  // namespace neurula
