// What a model gives the rest of the project at run time: its worlds, which compile genomes and live them.
#pragma once

#include <atomic>
#include <functional>

#include "compiler/ir/genome.hpp"
#include "runtime/model/engine.hpp"
#include "runtime/model/life_request.hpp"
#include "runtime/scoring/goal.hpp"

namespace neurula {

/// Lives batches of lives in one world, for one thread, and reuses its memory between them.
class Simulator {
 public:
  virtual ~Simulator() = default;

  /// Gives every request its outcome. Each executable must come from this simulator's world. Throws `Error`
  /// for a claim that does not fit the world, or an organism that passes a limit. Setting `stop`, which may
  /// be null, cuts the lives short, and their outcomes must then not be used.
  virtual void live(std::span<LifeRequest> batch, const std::atomic<bool>* stop) = 0;
};

struct SimulatorOptions {
  /// Batches go to its accelerator, if it has one. It must outlive the simulator.
  const Engine* engine = nullptr;
  /// How many threads one large life may be shared among, and a parallel loop that runs on them.
  uint32_t threads = 1;
  std::function<void(size_t count, const std::function<void(size_t)>& work)> parallelFor;
};

/// Everything that a life depends on, besides its genome and seed. It does not change once a `shared_ptr` to
/// it is handed out, so any number of threads may share one.
class World : public std::enable_shared_from_this<World> {
 public:
  virtual ~World() = default;

  virtual ir::Model model() const = 0;
  virtual ir::Periphery periphery() const = 0;
  /// A sensor's or actuator's own name, and any other substrate's spelling.
  virtual std::string nameOf(ir::Operand substrate) const { return spell(substrate); }
  /// The names of `Outcome::measures`.
  virtual std::span<const std::string_view> measureNames() const { return {}; }
  /// Roughly what a life costs, in updates of one site.
  virtual double workInLife() const = 0;
  /// Whether one life can be large enough to keep several threads busy.
  virtual bool sharesLifeAmongThreads() const { return false; }

  /// Optimises and compiles a genome that the world `admits`, for about so many lives.
  virtual std::unique_ptr<const Executable> compile(const ir::Genome& genome, const Engine& engine,
                                                    uint64_t lives) const = 0;
  virtual std::unique_ptr<Simulator> makeSimulator(const SimulatorOptions& options) const = 0;

  /// The tables of a world file that give this world and need no other file, without its expectations.
  /// `parent` is empty, or "scenario." for those of a scenario.
  virtual std::string toToml(std::string_view parent) const = 0;

  /// What ranks the champions of a search, where higher is better.
  virtual double merit(const Outcome& outcome) const { return outcome.fitness; }
  /// Whether any step of a life is scored, so that a search has something to go by.
  virtual bool isScored() const { return true; }
  /// The world in which a search's islands live. For a data set it has only the rows that are fitted.
  virtual std::shared_ptr<const World> forSelection() const { return shared_from_this(); }
  /// The same world with another number of segments. Null where it is not segmented, or its task has a fixed
  /// size. Throws `Error` for a number past the limit.
  virtual std::shared_ptr<const World> withSegments(uint32_t /*segments*/) const { return nullptr; }
  /// False where a genome has the same life with every seed.
  virtual bool dependsOnSeed() const { return true; }
  /// How many episodes a life has, where the goal `isEpisodic`.
  virtual uint64_t episodesInLife() const { return 1; }
  /// Nothing where the task has no targets, or they never vary.
  virtual std::optional<ConstantBaseline> constantBaseline() const = 0;
  /// Throws `Error`, with the cause, where a search could not solve the task.
  virtual void requireSolvable() const = 0;

  /// Whether the genome is of this model, and names no sensor, actuator or reward cell that is not here.
  bool admits(const ir::Genome& genome) const;
  /// Answers the claims of a query that does not need the organism.
  LifeFindings judge(const LifeQuery& query, const Outcome& outcome) const;

  Goal goal;
};

}  // namespace neurula
