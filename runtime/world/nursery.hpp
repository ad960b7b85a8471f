// The way from a genome and a seed to an outcome.
#pragma once

#include "runtime/world/life.hpp"

namespace neurula {

class Executable;
struct Venue;

/// A life that is asked for, as one of a batch.
struct LifeOrder {
  const Executable* executable = nullptr;
  uint64_t seed = 0;
  uint32_t neuronCap = kNoNeuronCap;
  Ledger* ledger = nullptr;  ///< The ledgers of one batch all have as many cases.
  std::optional<Outcome> outcome;
};

/// Lives many lives at once in one venue, somewhere else than on the thread that owns it.
class Accelerator {
 public:
  virtual ~Accelerator() = default;

  /// Gives the orders their outcomes. Those that it cannot hold it leaves as they are.
  virtual void liveWhatFits(std::span<LifeOrder> batch) = 0;
};

struct AcceleratorUse {
  std::string device;
  uint64_t lives = 0;  ///< So far.
};

/// Makes the kernel that runs a program. Any number of threads may share one.
class Engine {
 public:
  virtual ~Engine() = default;

  /// The kernel is for this many `lives` in `world`, which an engine may use to judge what is worth
  /// compiling. `program` outlives it.
  virtual std::unique_ptr<ir::Kernel> kernelFor(const ir::Program& program, const World& world,
                                                uint64_t lives) const = 0;

  /// For lives so short that compiling does not pay unless it is asked for. `code` outlives the kernel.
  virtual std::unique_ptr<ir::Kernel> kernelForFewSteps(const ir::KernelCode& code) const;

  /// Nothing for an engine without accelerators. Those need thousands of lives at a time to be kept busy.
  virtual std::optional<AcceleratorUse> acceleratorUse() const { return std::nullopt; }
  /// Null where every life in the venue has to be lived on the CPU.
  virtual std::unique_ptr<Accelerator> acceleratorFor(const Venue& /*venue*/) const { return nullptr; }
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

/// Lives lives in a world for one thread, and reuses its memory.
class Nursery {
 public:
  /// With an `engine`, batches go to its accelerator.
  explicit Nursery(const Venue& venue, const Engine* engine = nullptr);

  /// Always on this thread. With `from`, the life goes on from that anatomy.
  Outcome live(const Executable& executable, uint64_t seed, const Attendance& attendance = {},
               const Anatomy* from = nullptr) {
    from == nullptr ? organism_.conceive(executable.program(), executable.kernel(), seed)
                    : organism_.revive(executable.program(), executable.kernel(), seed, *from);
    return Life(organism_, *world_, attendance).run(seed);
  }

  /// Each gives an outcome to every order that has none. The second does not ask the accelerator.
  void liveAll(std::span<LifeOrder> batch);
  void liveHere(std::span<LifeOrder> batch);

  /// As `Organism::enlist`.
  void enlist(const Team* team) { organism_.enlist(team); }

  const World& world() const { return *world_; }
  /// As the last life left it. It may be looked at for as long as that life's executable exists.
  const Organism& organism() const { return organism_; }

 private:
  std::shared_ptr<const World> world_;
  Organism organism_;
  std::unique_ptr<Accelerator> accelerator_;
};

}  // namespace neurula
