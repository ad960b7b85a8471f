#include "evolve/diversity/measures.hpp"

#include <algorithm>
#include <cmath>

namespace neurula::evolve {
namespace {

constexpr double kLeastWidth = 1e-6, kLargestWidth = 1e9;

Claim probeFor(const std::string& name, const Assignment& setting) {
  try {
    return Claim::parse(name + " >= 0", setting.origin);
  } catch (const Error&) {
    throw setting.origin.error(
        fmt::format("{} names {}, which is not a measure", quote(setting.name), quote(name)),
        "give `genes` or a measure of claims, such as `neurons`, `synapses by 4` or `mean(apt0, 60..90)`");
  }
}

bool isCount(const Claim::Side& side) {
  using enum Claim::Measure;
  constexpr std::array kFractions{Fitness, WorstError, Repair, Mean, Peak, Low};
  // A window may watch the number of neurons or synapses in place of an output.
  const bool watchesCount = side.hasWindow() && (equalsIgnoringCase(side.names.front(), "neurons") ||
                                                 equalsIgnoringCase(side.names.front(), "synapses"));
  return side.factor == 1 && (watchesCount || std::ranges::count(kFractions, side.measure) == 0);
}

/// The place of the word `by` after the last bracket, or `npos`.
size_t findBy(std::string_view text) {
  for (size_t place = text.rfind(')') + 1; place + 3 <= text.size(); ++place)
    if (equalsIgnoringCase(text.substr(place, 3), " by")) return place;
  return std::string_view::npos;
}

/// The parts between the commas that are outside brackets. The list may be written as Python or TOML would.
std::vector<std::string> splitList(std::string_view text) {
  if (text.size() > 1 && (text.starts_with('[') || text.starts_with('(')))
    text = text.substr(1, text.size() - 2);
  std::vector<std::string> parts(1);
  int depth = 0;
  for (const char c : text) {
    depth += (c == '(' ? 1 : 0) - (c == ')' ? 1 : 0);
    if ((c == ',' || c == ';') && depth == 0) {
      parts.emplace_back();
    } else if (c != '\'' && c != '"') {
      parts.back() += c;
    }
  }
  std::erase_if(parts, [](const std::string& part) { return trim(part).empty(); });
  return parts;
}

}  // namespace

Measure::Measure(std::string_view text, const Assignment& setting) {
  const size_t by = findBy(text);
  name_ = trim(text.substr(0, by));
  if (equalsIgnoringCase(name_, "genes")) {
    name_ = "genes";
  } else {
    probe_ = std::make_shared<Claim>(probeFor(name_, setting));
    isCount_ = isCount(probe_->sides[0]);
  }
  width_ = usualWidth();
  if (by == std::string_view::npos) return;
  const std::string_view width = trim(text.substr(by + 3));
  width_ = parseNumber<double>(width).value_or(0);
  const bool isInRange = width_ >= kLeastWidth && width_ <= kLargestWidth;
  if (!isInRange || (isCount_ && width_ != std::floor(width_)))
    throw setting.origin.error(fmt::format("the cells of {} cannot be {} wide", quote(name_), quote(width)),
                               isCount_ ? "give a whole number above 0" : "give a number from 0.000001 up");
}

std::string Measure::text() const {
  return width_ == usualWidth() ? name_ : fmt::format("{} by {}", name_, width_);
}

Reading Measure::readingOf(std::optional<double> value) {
  return value && std::fabs(*value) <= std::numeric_limits<float>::max() ? Reading(*value) : std::nullopt;
}

int32_t Measure::cellOf(Reading value) const {
  constexpr double kFarthest = 1e9;
  constexpr double kSlack = 1e-5;  // As a float, 0.7 is a little less than seven widths of 0.1.
  if (!value) return kNoCell;
  const double widths = isCount_ ? std::round(*value) / width_ : *value / width_ + kSlack;
  return static_cast<int32_t>(std::clamp(std::floor(widths), -kFarthest, kFarthest));
}

std::optional<double> Measure::startOf(int32_t cell) const {
  if (cell == kNoCell) return std::nullopt;
  return parseNumber<double>(fmt::format("{:.12g}", cell * width_));  // Three widths of 0.1 are to be 0.3.
}

Measures Measures::parse(const Assignment& assignment) {
  const std::vector<std::string> parts = splitList(assignment.value);
  if (parts.empty() || parts.size() > kMost)
    throw assignment.origin.error(
        fmt::format("{} names {}", quote(assignment.name), counted(parts.size(), "measure")),
        fmt::format("give from 1 to {}, between commas", kMost));
  Measures measures;
  for (const std::string& part : parts) {
    Measure measure(part, assignment);
    const auto isSame = [&](const Measure& other) {
      return equalsIgnoringCase(other.name(), measure.name());
    };
    if (std::ranges::any_of(measures.list, isSame))
      throw assignment.origin.error(
          fmt::format("{} names {} twice", quote(assignment.name), quote(measure.name())));
    measures.list.push_back(std::move(measure));
  }
  return measures;
}

std::string Measures::text() const {
  std::string text;
  for (const Measure& measure : list) text.append(text.empty() ? "" : ",").append(measure.text());
  return text;
}

std::vector<const Claim*> Measures::probes() const {
  std::vector<const Claim*> probes;
  for (const Measure& measure : list)
    if (measure.probe() != nullptr) probes.push_back(measure.probe());
  return probes;
}

}  // namespace neurula::evolve
