#pragma once

#include <span>

#include "evolve/breeding/body_plan.hpp"
#include "support/random.hpp"

namespace neurula::evolve {

/// Idioms for genomes that grow many cells from few genes. Where `Idioms` tells neurons apart by their types,
/// these tell them apart by their places, so that one genome suits a tissue of any size. They know the kinds
/// of port and the types that a pattern has, and nothing of the task.
class TissueIdioms {
 public:
  /// `plan` is that of the genome, or of a close ancestor. `patternTypes` is empty unless the task is a
  /// pattern. All the references must outlive it.
  TissueIdioms(EditableGenome& editable, const BodyPlan& plan, ir::Periphery periphery,
               std::span<const ir::Operand> patternTypes, Random& random)
      : editable_(editable),
        plan_(plan),
        periphery_(periphery),
        patternTypes_(patternTypes),
        random_(random) {}

  /// Makes an empty genome fill the tissue, and wire each neuron to the nearest cell of every array.
  void found();
  /// Adds a dendrite or an axon that climbs a field, perhaps for only so many moves.
  void addFieldWire();
  /// Adds a protein that marks where a field is above a threshold, and narrows a gene to one side of that,
  /// or gives the marked cells a variant of the gene.
  void addMark();
  /// Splits the region in which a gene gives birth, and has one part bear another of the pattern's types.
  void splitRegion();
  /// Has a type bear its own kind, either wherever there is room or until its own protein is dense.
  void addDivision();

 private:
  ir::Operand randomField();
  /// Writes the gene that makes a new mark, and returns its protein.
  ir::Operand markOn(ir::Operand field);

  EditableGenome& editable_;
  const BodyPlan& plan_;
  ir::Periphery periphery_;
  std::span<const ir::Operand> patternTypes_;
  Random& random_;
};

}  // namespace neurula::evolve
