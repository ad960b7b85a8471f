#include "toolchain/census.hpp"

#include "runtime/interpreter/interpreter.hpp"

namespace neurula {
namespace {

struct Timekeeper final : Observer {
  explicit Timekeeper(const std::function<bool(uint64_t)>& test) : goesOn(test) {}

  void observe(const Step& step) override { stopped = !goesOn(step.number + 1); }
  bool hasSeenEnough() const override { return stopped; }

  const std::function<bool(uint64_t)>& goesOn;
  bool stopped = false;
};

}  // namespace

Census takeCensus(const ir::Genome& genome, std::shared_ptr<const World> world, uint64_t seed,
                  const std::function<bool(uint64_t)>& goesOn) {
  const ir::Program program = lower(genome, ir::Exposure::Genes);
  const Interpreter kernel(program.kernel, ir::hostSimdLevel());
  const Venue venue(std::move(world));
  GeneActivity activity(program, genome.size(), venue.habitat->grid());
  Organism organism(venue.habitat);
  organism.conceive(program, kernel, seed, &activity);

  Timekeeper timekeeper(goesOn);
  const std::array<Observer*, 1> observers{&timekeeper};
  const Outcome outcome = Life(organism, *venue.world, {observers}).run(seed);
  return {outcome,
          {activity.records().begin(), activity.records().end()},
          timekeeper.stopped && outcome.steps < venue.world->steps};
}

}  // namespace neurula
