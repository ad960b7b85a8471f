#pragma once

#include <map>
#include <set>

#include "compiler/ir/facts.hpp"
#include "evolve/variation/editable_genome.hpp"

namespace neurula::evolve {

/// What a search may write. The order is that of the setting `notation`.
enum class Notation : uint8_t {
  Full,   ///< A neuron tells its sources apart by receptors, and weighs them by gains.
  Paper,  ///< It has neither, so each source needs a relay cell with a transmitter of its own.
};

/// The network that a genome sets out to build, between cell types. It guides mutation toward changes that
/// can mean something, and is only a guess: a cone may end elsewhere, or a gene never fire.
struct BodyPlan {
  struct Type {
    ir::Operand type;
    std::vector<ir::Operand> sources;    ///< The types that feed it.
    std::vector<ir::Operand> actuators;  ///< Those that it feeds.
    std::vector<ir::Operand> sends;      ///< Transmitters.
    /// What it has to respond to: what arrives from its sources, and what it remembers.
    std::vector<ir::Operand> signals;
    uint32_t daughters = 0;  ///< How many other types it bears.
  };

  BodyPlan(const ir::Genome& genome, Notation itsNotation);

  /// Null for a type that is never born.
  const Type* find(ir::Operand type) const;
  /// For each type, the indices of the actuators that its signal can reach.
  std::map<ir::Operand, std::set<uint32_t>> actuatorsReached() const;

  /// The type whose next daughter is surest to find a free site: the stem cell until it is surrounded, and
  /// then the oldest that has no daughter yet.
  size_t surestMother() const;
  /// Writes a new type into the genome, which each cell of the mother's type bears once. Returns its index.
  size_t addType(EditableGenome& editable, size_t mother);

  Notation notation;
  std::vector<Type> types;  ///< The stem cell's is first.
  /// An internal protein that every neuron always makes, so that only a newborn lacks it.
  std::optional<ir::Operand> ageProtein;

 private:
  void note(Type& type, ir::Gene gene);
  void traceSignals();
};

/// The types of the sensors, and then that of the reward sensor if there is one.
std::vector<ir::Operand> inputsOf(ir::Periphery periphery);

/// False only where no input can ever move an output. It takes a genome that is optimised for its behaviour.
bool canPassSignal(const ir::Genome& optimised);

}  // namespace neurula::evolve
