#pragma once

#include "compiler/ir/facts.hpp"

namespace neurula::evolve {

/// The network that a genome sets out to build, between cell types. It guides mutation toward changes that
/// can mean something, and is only a guess: a cone may end elsewhere, or a gene never fire.
struct BodyPlan {
  struct Type {
    ir::Operand type;
    std::vector<ir::Operand> sources;  ///< The types that feed it.
    std::vector<ir::Operand> sends;    ///< Transmitters.
    std::vector<ir::Operand>
        signals;  ///< The transmitters that reach it, and the proteins that it makes from them.
  };

  explicit BodyPlan(const ir::Genome& genome);

  /// Null for a type that is never born.
  const Type* find(ir::Operand type) const;

  std::vector<Type> types;  ///< The stem cell's is first.
  /// An internal protein that every neuron always makes, so that only a newborn lacks it.
  std::optional<ir::Operand> ageProtein;

 private:
  void note(Type& type, ir::Item command);
  void traceSignals();
};

/// False only where no input can ever move an output. It takes a genome that is optimised for its behaviour.
bool canPassSignal(const ir::Genome& optimised);

}  // namespace neurula::evolve
