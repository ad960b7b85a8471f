// The way from an embryo's genome and a seed to an outcome.
#pragma once

#include <map>

#include "runtime/embryo/embryo.hpp"
#include "runtime/embryo/trainer.hpp"
#include "runtime/world/claim.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula::embryo {

struct Outcome {
  double fitness = 0;  ///< The share of the patterns for which every output is right.
  Learning learning;
  uint32_t neurons = 0;  ///< Hidden cells.
  uint64_t synapses = 0;
  Modularity modularity;

  friend bool operator==(const Outcome&, const Outcome&) = default;
};

/// Nothing where the claim holds, and otherwise what was seen. Throws `Error` for a measure of the lattice's.
std::optional<std::string> failureOf(const Claim& claim, const Outcome& outcome);

/// A genome that is ready to grow. Any number of threads may share one.
class Executable {
 public:
  /// Takes the genome as it is, so optimise it first.
  Executable(const ir::Genome& genome, const Engine& engine, ir::Exposure exposure = ir::Exposure::Effects)
      : program_(lowerEmbryo(genome, exposure)), kernel_(engine.kernelForFewSteps(program_.kernel)) {}
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;

  const ir::EmbryoProgram& program() const { return program_; }
  const ir::Kernel& kernel() const { return *kernel_; }

 private:
  ir::EmbryoProgram program_;
  std::unique_ptr<ir::Kernel> kernel_;
};

/// Grows and trains embryos in a world, on one thread. It remembers what each network has learned with each
/// seed, since most mutations leave the network as it was.
class Nursery {
 public:
  /// With no `learner`, it takes the tuned one.
  explicit Nursery(std::shared_ptr<const World> world, ir::SimdLevel level = ir::hostSimdLevel(),
                   std::unique_ptr<Learner> learner = nullptr);

  Network grow(const Executable& executable, uint64_t seed, const Embryo::Watcher& watcher = {});
  Learning train(const Network& network, uint64_t seed, Curve* curve = nullptr);
  Outcome assess(const Network& network, uint64_t seed, Curve* curve = nullptr);
  Outcome live(const Executable& executable, uint64_t seed) { return assess(grow(executable, seed), seed); }

  const World& world() const { return *world_; }
  /// As the last growth left it.
  const Embryo& embryo() const { return embryo_; }

 private:
  std::shared_ptr<const World> world_;
  Embryo embryo_;
  std::unique_ptr<Learner> learner_;
  std::map<std::pair<uint64_t, uint64_t>, Learning> learned_;
};

}  // namespace neurula::embryo
