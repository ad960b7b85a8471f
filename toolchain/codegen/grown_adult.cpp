#include "toolchain/codegen/grown_adult.hpp"

#include <utility>

#include "compiler/ir/optimise.hpp"
#include "runtime/lattice_life/simulator.hpp"
#include "support/text.hpp"
#include "toolchain/engines/engines.hpp"

namespace neurula {
namespace {

struct FirstScoredStep final : Observer {
  void observe(const Step& step) override {
    if (step.reward) number = step.number;
  }
  bool hasSeenEnough() const override { return number.has_value(); }

  std::optional<uint64_t> number;
};

/// Finds the last step in which a life gains or loses a neuron or a synapse.
struct LastGrowth final : Observer {
  void observe(const Step& step) override {
    const std::pair now(step.organism.neurons(), step.organism.synapses());
    if (std::exchange(size, now) != now) number = step.number;
  }

  std::pair<uint32_t, uint64_t> size{1, 0};
  std::optional<uint64_t> number;
};

class Grower {
 public:
  Grower(const ir::Genome& genome, const LatticeWorld& world, uint64_t seed)
      : world_(world),
        seed_(seed),
        executable_(optimise(genome, ir::Observed::Behaviour), *engine_, world, 1) {}

  GrownAdult grow() {
    const uint32_t age = world_.tissue.adultAt ? *world_.tissue.adultAt : ageWhenGrowthHasEnded();
    refuseInjuriesFrom(age);
    const std::unique_ptr<Organism> organism = live(*worldWith(age, age), {});
    if (organism->age() < age)
      throw Error(
          fmt::format("this life ends after {}, before it is an adult", counted(organism->age(), "step")),
          "lower `tissue.adult_at`");
    std::optional<adult::Circuit> circuit = organism->circuit(ir::Observed::Behaviour);
    if (!circuit)
      throw Error(
          fmt::format("a network of {} and {} is too large to write as C",
                      counted(organism->neurons(), "neuron"), counted(organism->synapses(), "synapse")),
          "`--emit lib` takes a network of any size");
    return {std::move(*circuit), seed_, age};
  }

 private:
  std::shared_ptr<const LatticeWorld> worldWith(uint64_t steps, std::optional<uint32_t> adultAt = {}) const {
    const auto world = std::make_shared<LatticeWorld>(world_);
    world->steps = steps;
    world->tissue.adultAt = adultAt;
    return world;
  }

  std::unique_ptr<Organism> live(const LatticeWorld& world,
                                 std::initializer_list<Observer*> observers) const {
    auto organism = std::make_unique<Organism>(sharedContext(world.tissue, world.steps));
    organism->startLife(executable_.program(), executable_.kernel(), seed_);
    Life(*organism, world, {.observers = observers}).run(seed_);
    return organism;
  }

  uint64_t hashOfOutputs(std::shared_ptr<const LatticeWorld> world) const {
    const LifeQuery query{.hashesOutputs = true};
    LifeRequest request{.executable = &executable_, .seed = seed_, .query = &query};
    LatticeSimulator(std::move(world)).live({&request, 1}, nullptr);
    return request.findings.outputHash;
  }

  void refuseInjuriesFrom(uint32_t age) const {
    const std::optional<uint64_t> latest = world_.tissue.latestInjury();
    if (!latest || *latest < age) return;
    throw Error(
        fmt::format("the world has an injury at step {}, and the network is taken at step {}", *latest, age),
        "remove the injury, or set `tissue.adult_at` to a later step");
  }

  /// The step at which scoring begins. It checks that an organism which became an adult there would live the
  /// same life.
  uint32_t ageWhenGrowthHasEnded() const {
    FirstScoredStep firstScored;
    live(world_, {&firstScored});
    const auto age = static_cast<uint32_t>(firstScored.number.value_or(world_.steps));
    refuseInjuriesFrom(age);

    // A life that is never scored is taken at its end, so it must be lived for longer to show anything.
    const uint64_t steps = firstScored.number ? world_.steps : std::min(2 * world_.steps + 1, kMaxSteps);
    LastGrowth lastGrowth;
    live(*worldWith(steps), {&lastGrowth});
    const std::string moment =
        fmt::format("step {}, where {}", age, firstScored.number ? "scoring begins" : "the life ends");
    constexpr std::string_view kHint =
        "set `tissue.adult_at` in the world to the step at which growth is to stop";
    if (lastGrowth.number >= age)
      throw Error(
          fmt::format("growth has not ended at {}: it goes on until step {}", moment, *lastGrowth.number),
          kHint);
    if (hashOfOutputs(worldWith(steps)) != hashOfOutputs(worldWith(steps, age)))
      throw Error(
          fmt::format("growth has not ended at {}: moving cells or spreading type proteins still change "
                      "the outputs",
                      moment),
          kHint);
    return age;
  }

  const LatticeWorld& world_;
  uint64_t seed_;
  std::unique_ptr<Engine> engine_ = makeEngine(EngineKind::Interpreter);
  LatticeExecutable executable_;
};

}  // namespace

GrownAdult growAdult(const ir::Genome& genome, const LatticeWorld& world, uint64_t seed) {
  return Grower(genome, world, seed).grow();
}

}  // namespace neurula
