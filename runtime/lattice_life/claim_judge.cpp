#include "runtime/lattice_life/claim_judge.hpp"

#include <utility>

#include "runtime/lattice/wiring.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using ir::Kind;
using Measure = Claim::Measure;

/// A neuron type, or else one of the world's own cells.
ir::Operand cellType(const std::string& name, ir::KindSet kinds, const LatticeWorld& world,
                     const Origin& origin) {
  const std::optional<ir::SubstrateName> parsed = ir::parseSubstrate(name);
  const bool isInner =
      parsed && !parsed->overLimit && !parsed->substrate.is({Kind::SensorType, Kind::ActuatorType});
  if (isInner && parsed->substrate.is(kinds)) return parsed->substrate;
  if (kinds.contains(Kind::SensorType) || kinds.contains(Kind::ActuatorType))
    return world.types().port(name, kinds, origin);
  throw origin.error(fmt::format("{} is not a neuron's type", quote(name)),
                     "write `cpt`, or one such as `acpt0`");
}

}  // namespace

Gauge::Gauge(const Claim::Side& side, const LatticeWorld& world, const Origin& origin) : side_(side) {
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

void Gauge::findWindow(const LatticeWorld& world, const Origin& origin) {
  const auto& [phase, repeat, firstStep, lastStep] = side_.window;
  first_ = firstStep;
  last_ = lastStep;
  if (!phase.empty()) {
    const PhasedTask::Span* span = world.phasedTask() == nullptr ? nullptr : world.phasedTask()->find(phase);
    for (const PhasedTask::Span& known : world.tablePhases)
      if (known.name == phase) span = &known;
    if (span == nullptr) {
      std::vector<std::string> names;
      for (const PhasedTask::Span& known : world.phases())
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
  double value = step.organism.neurons();
  if (signal_ == Signal::Synapses) value = static_cast<double>(step.organism.synapses());
  if (signal_ == Signal::Output) value = step.organism.outputs()[cells_[0].index()];
  const bool rises = !std::exchange(wasHigh_, value >= 0.5) && value >= 0.5;
  if (step.number < first_) return;
  ++samples_;
  sum_ += value;
  peak_ = std::max(peak_, value);
  low_ = std::min(low_, value);
  if (!rises) return;
  if (rises_++ == 0) firstRise_ = step.number;
  lastRise_ = step.number;
}

Gauge::Reading Gauge::read(const Organism& organism, const std::function<const Snapshot&()>& snapshot) const {
  if (side_.hasWindow()) return readWindow();
  if (side_.measure == Measure::WiringEnd) return {organism.lastWired(), "no synapse was made"};
  if (side_.measure == Measure::Injured) return {static_cast<double>(organism.neuronsInjured())};
  if (side_.measure == Measure::Regrown) return {organism.neuronsRegrown()};
  return readNetwork(snapshot(), organism.context().tissue());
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

Gauge::Reading Gauge::readNetwork(const Snapshot& snapshot, const Tissue& tissue) const {
  if (side_.measure == Measure::Neurons)
    return {static_cast<double>(std::ranges::count(snapshot.cells, cells_[0], &Snapshot::Cell::type))};
  if (side_.measure == Measure::Synapses)
    return {static_cast<double>(wiringByType(snapshot)[{cells_[0], cells_[1]}].synapses)};
  const size_t actuator = tissue.sensors + cells_[1].index();
  return {delaysFrom(snapshot, static_cast<CellId>(cells_[0].index()))[actuator], "no path joins them"};
}

ClaimJudge::ClaimJudge(std::span<const Claim* const> claims, const LatticeWorld& world)
    : claims_(claims), measureNames_(world.measureNames()) {
  for (const Claim* claim : claims) {
    uint64_t& firstStep = firstSteps_.emplace_back(kMaxSteps);
    for (const Claim::Side& side : claim->sides) {
      if (side.needsOrganism() && side.measure != Measure::Repair)
        gauges_.emplace_back(side, world, claim->origin);
      if (side.hasWindow()) firstStep = std::min(firstStep, gauges_.back().firstStep());
    }
  }
  for (Gauge& gauge : gauges_)
    if (gauge.hasWindow()) waiting_.push_back(&gauge);
  std::ranges::sort(waiting_, std::greater(), &Gauge::firstStep);
}

void ClaimJudge::observe(const Step& step) {
  for (; !waiting_.empty() && waiting_.back()->firstStep() <= step.number + 1; waiting_.pop_back())
    open_.push_back(waiting_.back());
  std::erase_if(open_, [&](const Gauge* gauge) { return gauge->lastStep() < step.number; });
  for (Gauge* gauge : open_) gauge->observe(step);
}

bool ClaimJudge::measuresRepair() const {
  return std::ranges::any_of(claims_, [](const Claim* claim) {
    return std::ranges::count(claim->sides, Measure::Repair, &Claim::Side::measure) > 0;
  });
}

LifeFindings ClaimJudge::findings(const Outcome& outcome, const Organism& organism,
                                  const Outcome& unrepaired) const {
  std::optional<Snapshot> taken;
  const std::function snapshot = [&]() -> const Snapshot& {
    return taken ? *taken : taken.emplace(organism.snapshot());
  };
  auto gauge = gauges_.begin();
  LifeFindings result{.firstSteps = firstSteps_};
  for (const Claim* claim : claims_) {
    const auto read = [&](const Claim::Side& side) {
      if (side.measure == Measure::Repair) return Claim::Reading{outcome.fitness - unrepaired.fitness};
      return side.needsOrganism() ? gauge++->read(organism, snapshot)
                                  : claim->read(side, outcome, measureNames_);
    };
    result.add(*claim, {read(claim->sides[0]), read(claim->sides[1])});
  }
  return result;
}

}  // namespace neurula
