#include "evolve/lattice/judged_world.hpp"

#include <utility>

namespace neurula::evolve {
namespace {

/// A program may look at anything, so nothing is optimised away.
struct WrittenGenome final : Executable {
  explicit WrittenGenome(ir::Genome itsGenome) : genome(std::move(itsGenome)) {}

  ir::Genome genome;
};

class JudgedSimulator final : public Simulator {
 public:
  JudgedSimulator(std::shared_ptr<const LatticeWorld> world, JudgedWorld::Judge judge)
      : world_(std::move(world)), judge_(std::move(judge)) {}

  void live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) override {
    for (LifeRequest& request : batch) {
      const ir::Genome& genome = static_cast<const WrittenGenome&>(*request.executable).genome;
      Outcome outcome = stop != nullptr && *stop ? Outcome() : judge_(genome, *world_, request, stop);
      outcome.totalReward = outcome.fitness;
      request.outcome = outcome;
    }
  }

 private:
  std::shared_ptr<const LatticeWorld> world_;
  JudgedWorld::Judge judge_;
};

}  // namespace

JudgedWorld::JudgedWorld(std::shared_ptr<const LatticeWorld> inner, Judge judge, std::optional<double> wanted)
    : inner_(std::move(inner)), judge_(std::move(judge)) {
  goal = {.isEpisodic = true, .meanReturn = wanted};
}

ir::Periphery JudgedWorld::periphery() const {
  ir::Periphery cells = inner_->periphery();
  cells.isToBeFilled |= cells.actuators == 0;
  return cells;
}

std::unique_ptr<const Executable> JudgedWorld::compile(const ir::Genome& genome, const Engine& /*engine*/,
                                                       uint64_t /*lives*/) const {
  return std::make_unique<WrittenGenome>(genome);
}

std::unique_ptr<Simulator> JudgedWorld::makeSimulator(const SimulatorOptions& /*options*/) const {
  return std::make_unique<JudgedSimulator>(inner_, judge_);
}

}  // namespace neurula::evolve
