#include "runtime/scoring/claim.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using Measure = Claim::Measure;

// Both in the order of their enums. The measures start at `Fitness`.
constexpr std::array<std::string_view, 6> kRelations{"<=", ">=", "==", "!=", "<", ">"};
constexpr auto kMeasures = std::to_array<std::string_view>(
    {"fitness", "worst_error", "misses", "wiring_end", "injured", "regrown", "repair", "neurons", "synapses",
     "delay", "mean", "peak", "low", "pulses", "period"});

class ClaimParser {
 public:
  ClaimParser(std::string_view text, const Origin& origin, std::span<const std::string_view> modelMeasures)
      : text_(text), rest_(trim(text)), origin_(origin), modelMeasures_(modelMeasures) {}

  Claim parse() {
    Claim claim{std::string(text_), origin_};
    claim.sides[0] = side();
    const auto* relation =
        std::ranges::find_if(kRelations, [&](std::string_view sign) { return accept(sign); });
    if (relation == kRelations.end()) fail(fmt::format("one of {}", fmt::join(kRelations, " ")));
    claim.relation = static_cast<Claim::Relation>(relation - kRelations.begin());
    claim.sides[1] = side();
    if (!rest_.empty()) fail("the end of the claim");
    if (claim.sides[0].measure == Measure::One && claim.sides[1].measure == Measure::One)
      throw origin_.error("this claim measures nothing", "write one such as `fitness >= 0.9`");
    return claim;
  }

 private:
  [[noreturn]] void fail(std::string_view wanted) const {
    throw origin_.error(
        fmt::format("expected {}, but found {}", wanted, rest_.empty() ? "nothing" : quote(rest_)),
        "a claim looks like `fitness >= 0.9` or `peak(apt0, 80..89) > 2 * mean(apt0, 60..69)`");
  }

  std::string_view take(size_t length) {
    const std::string_view taken = rest_.substr(0, length);
    rest_ = trim(rest_.substr(length));
    return taken;
  }

  bool accept(std::string_view sign) { return rest_.starts_with(sign) && !take(sign.size()).empty(); }

  void expect(std::string_view sign) {
    if (!accept(sign)) fail(quote(sign));
  }

  std::string_view name(std::string_view wanted) {
    if (rest_.empty() || !startsName(rest_.front())) fail(wanted);
    return take(std::ranges::find_if_not(rest_, continuesName) - rest_.begin());
  }

  template <class Number>
  Number number(std::string_view wanted) {
    Number value{};
    const auto [stop, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc{}) fail(wanted);
    take(stop - rest_.data());
    return value;
  }

  /// A name, with a segment where it has one.
  std::string cellName(std::string_view wanted) {
    std::string cell(name(wanted));
    if (!accept("[")) return cell;
    cell += fmt::format("[{}]", number<uint32_t>("a segment"));
    expect("]");
    return cell;
  }

  Claim::Side side() {
    Claim::Side result;
    if (!rest_.empty() && !startsName(rest_.front())) {
      result.factor = number<double>("a number or a measure");
      if (!accept("*")) return result;
    }
    const std::string_view word = name("a number or a measure");
    const auto isWord = [&](std::string_view known) { return equalsIgnoringCase(known, word); };
    if (const auto own = std::ranges::find_if(modelMeasures_, isWord); own != modelMeasures_.end())
      return {result.factor, Measure::OfModel, {std::string(*own)}};
    const auto* measure = std::ranges::find_if(kMeasures, isWord);
    if (measure == kMeasures.end()) {
      std::vector<std::string> known(kMeasures.begin(), kMeasures.end());
      known.insert(known.end(), modelMeasures_.begin(), modelMeasures_.end());
      throw origin_.error(fmt::format("there is no measure {}", quote(word)), suggestion(word, known));
    }
    result.measure = static_cast<Measure>(measure - kMeasures.begin() + static_cast<int>(Measure::Fitness));
    const bool mayGoWithout = result.measure <= Measure::Synapses;
    if (result.measure < Measure::Neurons || (mayGoWithout && !rest_.starts_with('('))) return result;

    expect("(");
    result.names.emplace_back(cellName(result.hasWindow() ? "an actuator's name" : "a cell type"));
    if (result.measure != Measure::Neurons) {
      expect(",");
      if (result.hasWindow()) result.window = window();
      if (!result.hasWindow()) result.names.emplace_back(cellName("a cell type"));
    }
    expect(")");
    return result;
  }

  Claim::Window window() {
    Claim::Window result;
    if (rest_.empty() || !startsName(rest_.front())) {
      result.firstStep = number<uint64_t>("a step or a phase");
      result.lastStep = accept("..") ? number<uint64_t>("a step") : result.firstStep;
      if (result.lastStep < result.firstStep) throw origin_.error("this window ends before it starts");
      return result;
    }
    result.phase = name("a phase");
    if (!accept("[")) return result;
    result.repeat =
        accept("last") ? Claim::Window::kLastRepeat : number<uint32_t>("a repeat's number, or `last`");
    if (result.repeat == 0) throw origin_.error("a phase's repeats count from 1");
    expect("]");
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
  const Origin& origin_;
  std::span<const std::string_view> modelMeasures_;
};

}  // namespace

Claim Claim::parse(std::string_view text, const Origin& origin,
                   std::span<const std::string_view> modelMeasures) {
  return ClaimParser(text, origin, modelMeasures).parse();
}

Claim::Reading Claim::read(const Side& side, const Outcome& outcome,
                           std::span<const std::string_view> modelMeasures) const {
  NEURULA_ASSERT(!side.needsOrganism());
  if (side.measure == Measure::One) return {1};
  if (side.measure == Measure::Neurons) return {outcome.neurons};
  if (side.measure == Measure::Synapses) return {static_cast<double>(outcome.synapses)};
  if (side.measure == Measure::OfModel) {
    const auto found = std::ranges::find(modelMeasures, side.names.front());
    if (found == modelMeasures.end())
      throw origin.error(fmt::format("this genome's model has no measure {}", quote(side.names.front())));
    return {outcome.measures.at(found - modelMeasures.begin())};
  }
  // A life with no scored step has no error, which must not pass for a perfect one.
  if (outcome.scoredSteps == 0) return {{}, "no step was scored"};
  if (side.measure == Measure::Misses) return {static_cast<double>(outcome.misses)};
  return {side.measure == Measure::Fitness ? outcome.fitness : outcome.worstError};
}

std::optional<std::string> Claim::failure(const std::array<Reading, 2>& readings) const {
  std::array<double, 2> values{};
  for (size_t side = 0; side < values.size(); ++side) {
    if (!readings[side].value) return fmt::format("nothing, since {}", readings[side].whyNot);
    values[side] = sides[side].factor * *readings[side].value;
    // Outputs are float32, so `peak(...) == 0.1` has to be decided at that precision.
    if (std::ranges::any_of(sides, &Side::hasWindow)) values[side] = static_cast<float>(values[side]);
  }
  const auto [left, right] = values;
  const std::array holds{left <= right, left >= right, left == right, left != right, left<right, left> right};
  const auto index = static_cast<size_t>(relation);
  return holds[index] ? std::nullopt
                      : std::optional(fmt::format("{:.7g} {} {:.7g}", left, kRelations[index], right));
}

}  // namespace neurula
