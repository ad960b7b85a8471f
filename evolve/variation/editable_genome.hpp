#pragma once

#include "compiler/ir/genome.hpp"

namespace neurula::evolve {

/// The type that the first `SUP` among a gene's atoms asks for, or no operand.
ir::Operand selectedType(std::span<const ir::Item> atoms);

/// A genome in a form that is easy to change.
struct EditableGenome {
  struct Gene {
    std::vector<ir::Item> atoms;
    std::vector<ir::Item> commands;

    Gene() = default;
    Gene(std::vector<ir::Item> itsAtoms, std::vector<ir::Item> itsCommands)
        : atoms(std::move(itsAtoms)), commands(std::move(itsCommands)) {}
    explicit Gene(ir::Gene gene)
        : atoms(gene.atoms.begin(), gene.atoms.end()), commands(gene.commands.begin(), gene.commands.end()) {}

    size_t size() const { return atoms.size() + commands.size(); }
  };

  EditableGenome() = default;
  explicit EditableGenome(const ir::Genome& genome) { assign(genome); }

  /// Reuses the memory that it has.
  void assign(const ir::Genome& genome);
  /// Leaves out genes that have no commands, or more items than the language allows.
  ir::Genome toGenome() const;
  /// The lowest of its kind that no gene names. A fresh transmitter is never `eNT`.
  ir::Operand fresh(ir::Kind kind) const;

  ir::Model model = ir::kDefaultModel;
  std::vector<Gene> genes;
};

}  // namespace neurula::evolve
