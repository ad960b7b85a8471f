// The way from a genome and a seed to an outcome, in the lattice model.
#pragma once

#include "runtime/lattice_life/life.hpp"
#include "runtime/tasks/episode_cache.hpp"

namespace neurula {

/// A lowered genome with its kernel.
class LatticeExecutable final : public Executable {
 public:
  /// Takes the genome as it is, so optimise it first. `lives` is about how many it will have in `world`.
  LatticeExecutable(const ir::Genome& genome, const Engine& engine, const LatticeWorld& world, uint64_t lives,
                    ir::Exposure exposure = ir::Exposure::Effects);

  const ir::Program& program() const { return program_; }
  const ir::Kernel& kernel() const { return *kernel_; }
  /// For the circuits that its organisms become. Null where they are interpreted.
  const adult::KernelCache* circuits() const { return circuits_ ? &*circuits_ : nullptr; }

 private:
  ir::Program program_;
  std::unique_ptr<ir::Kernel> kernel_;
  std::optional<adult::KernelCache> circuits_;
};

/// How much a genome's kernel runs in so many lives in a world.
Workload workloadOf(const LatticeWorld& world, uint64_t lives);

/// The context of a tissue for lives of at most `lifetime` steps. While anyone holds it, every caller gets
/// the same one.
std::shared_ptr<const TissueContext> sharedContext(const Tissue& tissue, uint64_t lifetime,
                                                   ir::SimdLevel level = ir::hostSimdLevel());

class LatticeSimulator final : public Simulator {
 public:
  explicit LatticeSimulator(std::shared_ptr<const LatticeWorld> world, const SimulatorOptions& options = {},
                            ir::SimdLevel level = ir::hostSimdLevel());

  void live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) override;
  /// One life, on this thread. With `from`, it goes on from that state.
  Outcome live(const LatticeExecutable& executable, uint64_t seed, const LifeOptions& options = {},
               const OrganismState* from = nullptr);

  /// As `Organism::setTeam`, in place of the threads that the options gave.
  void setTeam(const Team* team) { organism_.setTeam(team); }

  const LatticeWorld& world() const { return *world_; }
  /// As the last life left it. It may be looked at for as long as that life's executable exists. A life
  /// of a batch may leave it as it was at the end of its growth.
  const Organism& organism() const { return organism_; }
  const control::EpisodeCache& episodeCache() const { return episodes_; }

 private:
  /// Lives a request whose query needs the organism, with the observers that answer it.
  void liveObserved(LifeRequest& request, LifeOptions options);

  std::shared_ptr<const LatticeWorld> world_;

  Team team_;
  Organism organism_;
  std::unique_ptr<Accelerator> accelerator_;
  control::EpisodeCache episodes_;
};

}  // namespace neurula
