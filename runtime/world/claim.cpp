#include "runtime/world/claim.hpp"

#include "support/text.hpp"

namespace neurula {
namespace {

using Measure = Claim::Measure;

// Both in the order of their enums. The measures leave out `One`.
constexpr std::array<std::string_view, 6> kRelations{"<=", ">=", "==", "!=", "<", ">"};
constexpr std::array<std::string_view, 7> kMeasures{"fitness", "worst_error", "neurons", "synapses",
                                                    "mean",    "peak",        "low"};

class ClaimParser {
 public:
  ClaimParser(std::string_view text, const Origin& origin)
      : text_(text), rest_(trim(text)), origin_(origin) {}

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

  Claim::Side side() {
    Claim::Side result;
    if (!rest_.empty() && !startsName(rest_.front())) {
      result.factor = number<double>("a number or a measure");
      if (!accept("*")) return result;
    }
    const std::string_view word = name("a number or a measure");
    const auto* measure =
        std::ranges::find_if(kMeasures, [&](auto known) { return equalsIgnoringCase(known, word); });
    if (measure == kMeasures.end()) {
      throw origin_.error(fmt::format("there is no measure {}", quote(word)),
                          suggestion(word, std::vector<std::string>(kMeasures.begin(), kMeasures.end())));
    }
    result.measure = static_cast<Measure>(measure - kMeasures.begin() + 1);
    if (!result.hasWindow()) return result;

    expect("(");
    result.output = name("an actuator's name");
    expect(",");
    result.firstStep = number<uint64_t>("a step");
    result.lastStep = accept("..") ? number<uint64_t>("a step") : result.firstStep;
    expect(")");
    if (result.lastStep < result.firstStep) throw origin_.error("this window ends before it starts");
    return result;
  }

  std::string_view text_;
  std::string_view rest_;
  const Origin& origin_;
};

/// A life with no scored step has no error, which must not pass for a perfect one.
bool lacksScore(const Claim& claim, const Outcome& outcome) {
  return outcome.scoredSteps == 0 && std::ranges::any_of(claim.sides, [](const Claim::Side& side) {
           return side.measure == Measure::Fitness || side.measure == Measure::WorstError;
         });
}

size_t findActuator(const std::string& name, const World& world, const Origin& origin) {
  for (uint32_t index = 0; index < world.tissue.actuators; ++index) {
    if (equalsIgnoringCase(name, world.actuatorNames[index]) ||
        equalsIgnoringCase(name, spell(ir::Operand(ir::Kind::ActuatorType, index))))
      return index;
  }
  throw origin.error(fmt::format("the world has no actuator {}", quote(name)),
                     suggestion(name, world.actuatorNames));
}

}  // namespace

Claim Claim::parse(std::string_view text, const Origin& origin) { return ClaimParser(text, origin).parse(); }

ClaimJudge::ClaimJudge(const Claim& claim, const World& world) : claim_(claim) {
  for (size_t i = 0; i < windows_.size(); ++i) {
    const Claim::Side& side = claim.sides[i];
    if (!side.hasWindow()) continue;
    windows_[i].actuator = findActuator(side.output, world, claim.origin);
    if (side.lastStep >= world.steps) {
      throw claim.origin.error(
          fmt::format("a life has {}, so there is no step {}", counted(world.steps, "step"), side.lastStep),
          "steps count from 0");
    }
  }
}

void ClaimJudge::observe(const Step& step) {
  for (size_t i = 0; i < windows_.size(); ++i) {
    const Claim::Side& side = claim_.sides[i];
    if (!side.hasWindow() || step.number < side.firstStep || step.number > side.lastStep) continue;
    Window& window = windows_[i];
    const double output = step.organism.outputs()[window.actuator];
    window.sum += output;
    window.peak = std::max(window.peak, output);
    window.low = std::min(window.low, output);
  }
}

double ClaimJudge::valueOf(size_t side, const Outcome& outcome) const {
  const auto& [factor, measure, output, firstStep, lastStep] = claim_.sides[side];
  switch (measure) {
    case Measure::One: break;
    case Measure::Fitness: return factor * outcome.fitness;
    case Measure::WorstError: return factor * outcome.worstError;
    case Measure::Neurons: return factor * outcome.neurons;
    case Measure::Synapses: return factor * static_cast<double>(outcome.synapses);
    case Measure::Mean: return factor * windows_[side].sum / static_cast<double>(lastStep - firstStep + 1);
    case Measure::Peak: return factor * windows_[side].peak;
    case Measure::Low: return factor * windows_[side].low;
  }
  return factor;
}

bool ClaimJudge::holds(const Outcome& outcome) const {
  if (lacksScore(claim_, outcome)) return false;
  // Outputs are float32, so `peak(...) == 0.1` has to be decided at that precision.
  const auto round = [&](size_t side) {
    const bool ofOutputs = claim_.sides[0].hasWindow() || claim_.sides[1].hasWindow();
    return ofOutputs ? static_cast<float>(valueOf(side, outcome)) : valueOf(side, outcome);
  };
  const double left = round(0);
  const double right = round(1);
  switch (claim_.relation) {
    case Claim::Relation::AtMost: return left <= right;
    case Claim::Relation::AtLeast: return left >= right;
    case Claim::Relation::Equal: return left == right;
    case Claim::Relation::Unequal: return left != right;
    case Claim::Relation::Below: return left < right;
    case Claim::Relation::Above: return left > right;
  }
  return false;
}

std::string ClaimJudge::seen(const Outcome& outcome) const {
  if (lacksScore(claim_, outcome)) return "nothing, since no step was scored";
  return fmt::format("{:.7g} {} {:.7g}", valueOf(0, outcome),
                     kRelations[static_cast<size_t>(claim_.relation)], valueOf(1, outcome));
}

}  // namespace neurula
