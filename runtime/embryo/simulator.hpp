// The way from an embryo's genome and a seed to an outcome.
#pragma once

#include <map>

#include "runtime/embryo/embryo.hpp"
#include "runtime/embryo/trainer.hpp"

namespace neurula::embryo {

/// A lowered genome with its kernel.
class Executable final : public neurula::Executable {
 public:
  /// Takes the genome as it is, so optimise it first.
  Executable(const ir::Genome& genome, const Engine& engine, ir::Exposure exposure = ir::Exposure::Effects)
      : program_(lowerEmbryo(genome, exposure)), kernel_(engine.kernelFor(program_.kernel)) {}

  const ir::EmbryoProgram& program() const { return program_; }
  const ir::Kernel& kernel() const { return *kernel_; }

 private:
  ir::EmbryoProgram program_;
  std::unique_ptr<ir::Kernel> kernel_;
};

/// Grows and trains embryos in a world, on one thread. It remembers what each network has learned with each
/// seed, since most mutations leave the network as it was.
class Simulator final : public neurula::Simulator {
 public:
  /// With no `learner`, it takes the tuned one.
  explicit Simulator(std::shared_ptr<const World> world, ir::SimdLevel level = ir::hostSimdLevel(),
                     std::unique_ptr<Learner> learner = nullptr);

  Network grow(const Executable& executable, uint64_t seed, const Embryo::Watcher& watcher = {});
  /// Each network has the seed in its place. Small ones are trained side by side.
  std::vector<Learning> train(std::span<const Network> networks, std::span<const uint64_t> seeds,
                              const Training& how = {});
  Outcome outcomeOf(const Network& network, const Learning& learning) const;
  void live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) override;
  /// The rest of each life once it has grown the network in its place.
  void finish(std::span<const Network> networks, std::span<LifeRequest> batch, const std::atomic<bool>* stop);

  const World& world() const { return *world_; }
  /// As the last growth left it.
  const Embryo& embryo() const { return embryo_; }

 private:
  LifeFindings answer(const LifeQuery& query, const Outcome& outcome, const Learning& learning) const;

  std::shared_ptr<const World> world_;
  Embryo embryo_;
  std::unique_ptr<Learner> learner_;
  std::map<std::pair<uint64_t, uint64_t>, Learning> learned_;  ///< By the hash of a trainee.
};

}  // namespace neurula::embryo
