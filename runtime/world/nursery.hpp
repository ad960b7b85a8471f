// The way from a genome and a seed to an outcome.
#pragma once

#include "runtime/world/life.hpp"

namespace neurula {

/// Makes the kernel that runs a program. Any number of threads may share one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The kernel is for this many `lives` in `world`, which an engine may use to judge what is worth
  /// compiling. `program` outlives it.
  virtual std::unique_ptr<ir::Kernel> kernelFor(const ir::Program& program, const World& world,
                                                uint64_t lives) const = 0;
};

/// A genome that is ready to live. Any number of threads may share one.
class Executable {
 public:
  /// Takes the genome as it is, so optimise it first.
  Executable(const ir::Genome& genome, const Engine& engine, const World& world, uint64_t lives)
      : program_(ir::lower(genome)), kernel_(engine.kernelFor(program_, world, lives)) {}
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;

  const ir::Program& program() const { return program_; }
  const ir::Kernel& kernel() const { return *kernel_; }

 private:
  ir::Program program_;
  std::unique_ptr<ir::Kernel> kernel_;
};

/// A world with its habitat, for all the nurseries that work in it.
struct Venue {
  explicit Venue(std::shared_ptr<const World> shared, ir::SimdLevel level = ir::hostSimdLevel())
      : world(std::move(shared)), habitat(std::make_shared<Habitat>(world->tissue, world->steps, level)) {}

  std::shared_ptr<const World> world;
  std::shared_ptr<const Habitat> habitat;
};

/// Lives one life after another in a world, on one thread, and reuses its memory.
class Nursery {
 public:
  explicit Nursery(const Venue& venue) : world_(venue.world), organism_(venue.habitat) {}

  Outcome live(const Executable& executable, uint64_t seed, const Attendance& attendance = {}) {
    organism_.conceive(executable.program(), executable.kernel(), seed);
    return Life(organism_, *world_, attendance).run(seed);
  }

  const World& world() const { return *world_; }
  /// As the last life left it. It may be looked at for as long as that life's executable exists.
  const Organism& organism() const { return organism_; }

 private:
  std::shared_ptr<const World> world_;
  Organism organism_;
};

}  // namespace neurula
