#pragma once

#include <functional>

#include "runtime/lattice_life/world.hpp"

namespace neurula::evolve {

/// A lattice world in which a program says how fit each life was. A search sees that fitness as an episode's
/// return, with no known scale. The task, if there is one, still gives the inputs.
class JudgedWorld final : public World {
 public:
  /// Lives a genome as it is written, with the request's seed and neuron cap, and returns the outcome with
  /// the program's fitness. Any thread may call it. What it throws ends the search.
  using Judge = std::function<Outcome(const ir::Genome&, const LatticeWorld&, const LifeRequest&,
                                      const std::atomic<bool>* stop)>;

  /// `wanted` is the mean fitness that solves it. Without one, nothing does.
  JudgedWorld(std::shared_ptr<const LatticeWorld> inner, Judge judge, std::optional<double> wanted);

  const std::shared_ptr<const LatticeWorld>& inner() const { return inner_; }

  ir::Model model() const override { return ir::Model::Lattice; }
  /// With no actuator there is only a shape to judge, so the tissue `isToBeFilled`.
  ir::Periphery periphery() const override;
  double workInLife() const override { return inner_->workInLife(); }
  std::unique_ptr<const Executable> compile(const ir::Genome& genome, const Engine& engine,
                                            uint64_t lives) const override;
  std::unique_ptr<Simulator> makeSimulator(const SimulatorOptions& options) const override;
  std::string toToml(std::string_view parent) const override { return inner_->toToml(parent); }
  std::optional<ConstantBaseline> constantBaseline() const override { return std::nullopt; }
  void requireSolvable() const override {}

 private:
  std::shared_ptr<const LatticeWorld> inner_;
  Judge judge_;
};

}  // namespace neurula::evolve
