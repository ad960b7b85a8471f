#pragma once

#include <functional>

#include "evolve/breeding/idioms.hpp"
#include "evolve/breeding/operator_record.hpp"
#include "evolve/variation/operation_set.hpp"

namespace neurula::evolve {

/// A genome that has been bred, with a bit for each kind of `Change` that made it.
struct Offspring {
  ir::Genome genome;
  uint32_t changes = 0;
};

/// Makes founders and children for the default method, by the operators in its table. It knows the periphery,
/// and nothing of how genomes are lived or selected.
class Breeder {
 public:
  struct Options {
    ir::Periphery periphery;
    size_t mostGenes = ir::kMaxGenes;
    float idiomRate = 0;  ///< The share of the changes that are idioms.
    Notation notation = Notation::Full;
    OperationSet operations;  ///< No founder or child has any other.
    bool hasTime = true;      ///< Whether what a neuron remembers can be of use.
    bool hasInjuries = false;
    std::vector<ir::Operand> patternTypes;  ///< Those that the task asks for, where it is a pattern.
    /// Shifts the operators' weights toward those that succeed. It may be null, and must otherwise outlive
    /// this.
    const OperatorRecord* record = nullptr;
    /// Gives a genome to borrow a gene from, or null.
    std::function<const ir::Genome*()> lender = [] { return nullptr; };
  };

  /// `random` must outlive it.
  Breeder(Options options, Random& random) : options_(std::move(options)), random_(random) {}

  /// A small network from the sensors to the actuators.
  Offspring found();
  /// A copy with one change or a few. `plan` and `mistake` are the parent's.
  Offspring vary(const ir::Genome& parent, const BodyPlan& plan, const std::optional<Mistake>& mistake = {});

 private:
  Offspring finish(uint32_t changes, size_t mostGenes);

  Options options_;
  Random& random_;
  EditableGenome editable_;  ///< Kept to reuse its memory.
};

}  // namespace neurula::evolve
