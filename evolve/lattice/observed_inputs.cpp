#include "evolve/lattice/observed_inputs.hpp"

#include "runtime/lattice_life/simulator.hpp"

namespace neurula::evolve {
namespace {

struct InputRecorder final : Observer {
  static constexpr size_t kMostValuesInLife = size_t{1} << 16;

  explicit InputRecorder(Rows& recorded) : rows(recorded), first(recorded.values.size()) {}

  void observe(const Step& step) override {
    if (!step.stimulus.rewardsSurvival) return;
    rows.steps.push_back(1);
    rows.values.insert(rows.values.end(), step.stimulus.inputs.begin(), step.stimulus.inputs.end());
  }
  bool hasSeenEnough() const override { return rows.values.size() - first > kMostValuesInLife; }

  Rows& rows;
  size_t first;
};

}  // namespace

Rows observeInputs(std::span<const ir::Genome> genomes, Epoch& epoch) {
  const LatticeWorld& world = epoch.evaluator.firstWorld();
  LatticeSimulator simulator(asLattice(world));
  Rows rows{.sensors = world.tissue.sensors};
  for (const ir::Genome& genome : genomes) {
    const Evaluator::Compiled compiled = epoch.evaluator.compile(genome);
    InputRecorder recorder(rows);
    const std::array<Observer*, 1> observers{&recorder};
    simulator.live(static_cast<const LatticeExecutable&>(*compiled.front()), epoch.random.freshSeed(),
                   {.observers = observers, .stop = &epoch.stop});
    epoch.countOtherLife();
  }
  return rows;
}

}  // namespace neurula::evolve
