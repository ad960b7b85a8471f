// Evolved genomes are mostly dead code, and many differ only in it. Removing it makes each step of a life
// cheaper, and gives such genomes one normal form.
#include "compiler/ir/optimise.hpp"

#include <algorithm>

namespace neurula::ir {
namespace {

/// The level, 0 or 1, with which the combiner leaves any running value as it is. With the other of the two,
/// its result does not depend on the running value.
float identityOf(Combiner combiner) {
  switch (combiner) {
    case Combiner::Multiply:
    case Combiner::Min:
    case Combiner::IfAny: return 1;
    case Combiner::Add:
    case Combiner::Subtract:
    case Combiner::Max:
    case Combiner::IfNone:
    case Combiner::None: break;
  }
  return 0;
}

/// Folds a gene's arithmetic atoms, left to right. What it writes starts with `ADD` or `SUB`, whose own
/// starting values are the right ones, so deleting an atom never changes the start.
class ArithmeticFolder {
 public:
  ArithmeticFolder(float start, std::vector<Item>& atoms) : constant_(start), atoms_(atoms) {}

  void push(Op op, Operand operand) {
    if (operand.is(Kind::Number)) {
      pushNumber(op, operand.value());
    } else if (atoms_.empty() && (constant_ == 0 || constant_ == 1)) {
      pushOntoExtreme(op, operand);
    } else {
      if (atoms_.empty()) atoms_.push_back({Op::Add, Operand::number(constant_)});
      atoms_.push_back({op, operand});
    }
  }

  void finish() {
    if (atoms_.empty() && constant_ != 1) atoms_.push_back({Op::Add, Operand::number(constant_)});
  }

 private:
  void pushNumber(Op op, float x) {
    const float identity = identityOf(info(op).combiner);
    if (atoms_.empty() || x == 1 - identity) {
      constant_ = applyAtom(op, constant_, x);
      atoms_.clear();
    } else if (x != identity || info(op).complements) {  // In float32, 1 - (1 - v) is not v.
      atoms_.push_back({op, Operand::number(x)});
    }
  }

  /// On a value of 0 or 1, every atom gives a constant, x, or 1 - x.
  void pushOntoExtreme(Op op, Operand operand) {
    const float atZero = applyAtom(op, constant_, 0);
    const float atOne = applyAtom(op, constant_, 1);
    if (atZero == atOne) {
      constant_ = atZero;
    } else {
      atoms_.push_back({atZero == 0 ? Op::Add : Op::Sub, operand});
    }
  }

  float constant_;  ///< The running value, while `atoms_` is empty.
  std::vector<Item>& atoms_;
};

void foldArithmetic(Gene gene, const Facts& facts, Contexts scope, std::vector<Item>& atoms) {
  ArithmeticFolder folder(gene.start(), atoms);
  for (const auto& [op, operand, range] : gene.atoms) {
    if (info(op).role != Role::Arithmetic) continue;
    const std::optional<float> level =
        requiresAbsence(gene, operand) ? 0 : facts.level(operand).constantIn(scope);
    folder.push(op, level ? Operand::number(*level) : operand);
  }
  folder.finish();
}

/// Appends the guards that can fail, in order and once each.
void appendGuards(Gene gene, const Facts& facts, Contexts scope, std::vector<Item>& atoms) {
  Contexts selected = facts.living();
  for (const Item atom : gene.atoms)
    if (atom.op == Op::Sup) selected &= facts.contextsOf(atom.operand);

  const auto canFail = [&](Item guard) {
    const bool needsPresence = info(guard.op).combiner == Combiner::IfAny;
    switch (info(guard.op).role) {
      case Role::TypeGuard:
        return needsPresence ? (facts.membership(guard.operand).partial & facts.living()) != 0
                             : (facts.contextsOf(guard.operand) & selected) != 0;
      case Role::LevelGuard: {
        const Range level = facts.level(guard.operand);
        return ((needsPresence ? level.partial : level.positive) & scope) != 0;
      }
      case Role::Arithmetic:
      case Role::IdleAtom:
      case Role::Command: break;
    }
    return false;
  };
  const auto first = std::ssize(atoms);
  std::ranges::copy_if(gene.atoms, std::back_inserter(atoms), canFail);
  std::sort(atoms.begin() + first, atoms.end());
  atoms.erase(std::unique(atoms.begin() + first, atoms.end()), atoms.end());
}

/// Keeps every gene in its place, so that `facts` still apply. A dead one is left empty.
Genome simplifyConditions(const Genome& genome, const Facts& facts) {
  Genome result(genome.model());
  result.reserve(genome.size(), genome.items().size());
  std::vector<Item> atoms;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    if (facts.expressedIn(index) == 0) {
      result.append({});
      continue;
    }
    const Gene gene = genome[index];
    const Contexts scope = facts.scopeOf(gene);
    atoms.clear();
    foldArithmetic(gene, facts, scope, atoms);
    appendGuards(gene, facts, scope, atoms);
    result.append({atoms, gene.commands});
  }
  return result;
}

/// A gene's commands all act with the same c, so their order changes no sum unless their gains differ, and no
/// draw unless their ranges do. This key ignores both, so that those keep their order.
Item sortKey(Item command) {
  return {command.op, command.operand.is(Kind::Number) ? Operand() : command.operand};
}

Genome removeUnused(const Genome& genome, const Usage& usage) {
  Genome result(genome.model());
  result.reserve(genome.size(), genome.items().size());
  std::vector<Item> commands;
  for (const Gene gene : genome.genes()) {
    commands.clear();
    for (const Item command : gene.commands) {
      if (!usage.matters(command)) continue;
      // Of a gene's `DFN`s only the last counts.
      if (command.op == Op::Dfn) std::erase_if(commands, [](Item earlier) { return earlier.op == Op::Dfn; });
      commands.insert(std::ranges::upper_bound(commands, sortKey(command), {}, sortKey), command);
    }
    if (!commands.empty()) result.append({gene.atoms, commands});
  }
  return result;
}

}  // namespace

Genome optimise(const Genome& genome, Observed observed) {
  const Facts facts(genome);
  const Genome simplified = simplifyConditions(genome, facts);
  return removeUnused(simplified, Usage(simplified, facts, observed));
}

}  // namespace neurula::ir
