#include "runtime/world/claim_judge.hpp"

#include <utility>

#include "runtime/lattice/wiring.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using ir::Kind;
using Measure = Claim::Measure;

/// A neuron type, or else one of the world's own cells.
ir::Operand cellType(const std::string& name, ir::KindSet kinds, const World& world, const Origin& origin) {
  const std::optional<ir::SubstrateName> parsed = ir::parseSubstrate(name);
  const bool isInner =
      parsed && !parsed->overLimit && !parsed->substrate.is({Kind::SensorType, Kind::ActuatorType});
  if (isInner && parsed->substrate.is(kinds)) return parsed->substrate;
  if (kinds.contains(Kind::SensorType) || kinds.contains(Kind::ActuatorType))
    return world.port(name, kinds, origin);
  throw origin.error(fmt::format("{} is not a neuron's type", quote(name)),
                     "write `cpt`, or one such as `acpt0`");
}

}  // namespace

Gauge::Gauge(const Claim::Side& side, const World& world, const Origin& origin) : side_(side) {
  if (side.measure > Measure::One && side.measure < Measure::Fitness)
    throw origin.error("only an embryo has this measure");
  for (const std::string& name : side.names) {
    if (side.measure == Measure::Neurons || side.measure == Measure::Synapses) {
      cells_.push_back(cellType(name, side.measure == Measure::Neurons ? ir::kNeuronTypes : ir::kCellTypes,
                                world, origin));
    } else if (side.measure == Measure::Delay) {
      cells_.push_back(world.port(name, {cells_.empty() ? Kind::SensorType : Kind::ActuatorType}, origin));
    } else if (equalsIgnoringCase(name, "neurons") || equalsIgnoringCase(name, "synapses")) {
      signal_ = equalsIgnoringCase(name, "neurons") ? Signal::Neurons : Signal::Synapses;
    } else {
      cells_.push_back(world.port(name, {Kind::ActuatorType}, origin));
    }
  }
  if (side.hasWindow()) findWindow(world, origin);
}

void Gauge::findWindow(const World& world, const Origin& origin) {
  const auto& [phase, repeat, firstStep, lastStep] = side_.window;
  first_ = firstStep;
  last_ = lastStep;
  if (!phase.empty()) {
    const std::span<const PhasedTask::Span> spans = world.phases();
    const auto span = std::ranges::find(spans, phase, &PhasedTask::Span::name);
    if (span == spans.end()) {
      std::vector<std::string> names;
      for (const PhasedTask::Span& known : spans)
        if (!known.name.empty()) names.push_back(known.name);
      throw origin.error(fmt::format("the task has no phase {}", quote(phase)), suggestion(phase, names));
    }
    const bool isWhole = repeat == Claim::Window::kAllRepeats;
    const uint64_t lastRepeat = isWhole || repeat == Claim::Window::kLastRepeat ? span->repeats : repeat;
    if (lastRepeat > span->repeats)
      throw origin.error(
          fmt::format("the phase {} has only {}", quote(phase), counted(span->repeats, "repeat")));
    first_ = span->firstStep + (isWhole ? 0 : (lastRepeat - 1) * span->stepsInRepeat);
    last_ = span->firstStep + lastRepeat * span->stepsInRepeat - 1;
  }
  if (last_ >= world.steps)
    throw origin.error(
        fmt::format("a life has {}, so there is no step {}", counted(world.steps, "step"), last_),
        "steps count from 0");
}

void Gauge::observe(const Observer::Step& step) {
  if (!side_.hasWindow()) return;
  double value = step.organism.neurons();
  if (signal_ == Signal::Synapses) value = static_cast<double>(step.organism.synapses());
  if (signal_ == Signal::Output) value = step.organism.outputs()[cells_[0].index()];
  const bool rises = !std::exchange(wasHigh_, value >= 0.5) && value >= 0.5;
  if (step.number < first_ || step.number > last_) return;
  ++samples_;
  sum_ += value;
  peak_ = std::max(peak_, value);
  low_ = std::min(low_, value);
  if (!rises) return;
  if (rises_++ == 0) firstRise_ = step.number;
  lastRise_ = step.number;
}

Gauge::Reading Gauge::read(const Outcome& outcome, const Organism& organism) const {
  if (side_.hasWindow()) return readWindow();
  if (!cells_.empty()) return readNetwork(organism);
  switch (side_.measure) {
    case Measure::Neurons: return {outcome.neurons};
    case Measure::Synapses: return {static_cast<double>(outcome.synapses)};
    case Measure::WiringEnd: return {organism.lastWired(), "no synapse was made"};
    case Measure::Fitness:
    case Measure::WorstError:
      // A life with no scored step has no error, which must not pass for a perfect one.
      if (outcome.scoredSteps == 0) return {{}, "no step was scored"};
      return {side_.measure == Measure::Fitness ? outcome.fitness : outcome.worstError};
    default: return {1};
  }
}

Gauge::Reading Gauge::readWindow() const {
  if (samples_ <= last_ - first_) return {{}, "the life ended before the window did"};
  switch (side_.measure) {
    case Measure::Mean: return {sum_ / static_cast<double>(samples_)};
    case Measure::Peak: return {peak_};
    case Measure::Low: return {low_};
    case Measure::Pulses: return {static_cast<double>(rises_)};
    default:
      if (rises_ < 2) return {{}, "the output did not rise to 0.5 twice"};
      return {static_cast<double>(lastRise_ - firstRise_) / static_cast<double>(rises_ - 1)};
  }
}

Gauge::Reading Gauge::readNetwork(const Organism& organism) const {
  const Snapshot snapshot = organism.snapshot();
  if (side_.measure == Measure::Neurons)
    return {static_cast<double>(std::ranges::count(snapshot.cells, cells_[0], &Snapshot::Cell::type))};
  if (side_.measure == Measure::Synapses)
    return {static_cast<double>(wiringByType(snapshot)[{cells_[0], cells_[1]}].synapses)};
  const size_t actuator = organism.habitat().tissue().sensors + cells_[1].index();
  return {delaysFrom(snapshot, static_cast<CellId>(cells_[0].index()))[actuator], "no path joins them"};
}

ClaimJudge::ClaimJudge(const Claim& claim, const World& world)
    : claim_(claim),
      gauges_{{{claim.sides[0], world, claim.origin}, {claim.sides[1], world, claim.origin}}} {}

void ClaimJudge::observe(const Step& step) {
  for (Gauge& gauge : gauges_) gauge.observe(step);
}

std::optional<std::string> ClaimJudge::failure(const Outcome& outcome, const Organism& organism) const {
  std::array<double, 2> values{};
  for (size_t side = 0; side < values.size(); ++side) {
    const auto [value, whyNot] = gauges_[side].read(outcome, organism);
    if (!value) return fmt::format("nothing, since {}", whyNot);
    values[side] = claim_.sides[side].factor * *value;
    // Outputs are float32, so `peak(...) == 0.1` has to be decided at that precision.
    if (std::ranges::any_of(claim_.sides, &Claim::Side::hasWindow))
      values[side] = static_cast<float>(values[side]);
  }
  return claim_.failure(values[0], values[1]);
}

}  // namespace neurula
