#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {
namespace {

using ir::Op;

bool contradict(ir::Item a, ir::Item b) {
  if (a.op == Op::Sup && b.op == Op::Sup) return a.operand != b.operand;
  const bool opposite = info(a.op).role == info(b.op).role && a.op != b.op;
  return opposite && a.operand == b.operand &&
         (info(a.op).role == ir::Role::TypeGuard || info(a.op).role == ir::Role::LevelGuard);
}

/// A reason that needs nothing but the gene itself.
std::optional<std::string> ownReason(const Context& context, ir::Gene gene) {
  for (const ir::Item& atom : gene.atoms) {
    if (atom.op == Op::Sup && !atom.operand.is(ir::kNeuronTypes) &&
        !traitsOf(context.facts.model()).peripheryExpressesGenome())
      return fmt::format("{} is {}, and only neurons carry the genome", context.quotedOperand(atom),
                         describe(atom.operand.kind()));
    for (const ir::Item& earlier : std::span(gene.atoms.data(), &atom))
      if (contradict(earlier, atom))
        return fmt::format("{} and {} cannot both hold", context.quoted(earlier), context.quoted(atom));
  }
  return std::nullopt;
}

/// A reason that depends on what the other genes make.
std::string widerReason(const Context& context, ir::Gene gene) {
  const ir::Contexts scope = context.facts.scopeOf(gene);
  for (const ir::Item& atom : gene.atoms)
    if (atom.op == Op::Sup && !context.facts.exists(atom.operand)) return whyAbsent(context, atom);
  if (scope == 0) return "it rules out every type of neuron that is born";
  for (const bool guardsOnly : {true, false}) {
    for (const ir::Item& atom : gene.atoms) {
      const bool needsIt = atom.op == Op::Any || (!guardsOnly && (atom.op == Op::Add || atom.op == Op::Or ||
                                                                  atom.op == Op::Mul || atom.op == Op::And));
      if (needsIt && atom.operand.is(ir::kReadable) &&
          context.facts.level(atom.operand).constantIn(scope) == 0)
        return whyAbsent(context, atom);
    }
  }
  return "its atoms always come to 0";
}

}  // namespace

std::string whyAbsent(const Context& context, const ir::Item& item) {
  const std::string name = context.quotedOperand(item);
  if (item.operand.is(ir::Kind::NeuronType)) return fmt::format("nothing gives birth to {}", name);
  if (item.operand.is(ir::Kind::Activation)) return "no `EXT` raises the activation here";
  if (item.operand.is(ir::kProteins))
    return fmt::format("no gene that can fire makes {}{}", name,
                       context.facts.exists(item.operand) ? " in these neurons" : "");
  const bool isReceptor = item.operand.is(ir::Kind::Receptor);
  if (isReceptor && item.operand.source().is(ir::Kind::ActuatorType))
    return fmt::format("{} is always 0, since actuators send no signal", name);
  if (isReceptor && !context.facts.exists(item.operand.source()))
    return fmt::format("nothing gives birth to the cells that {} listens to", name);
  if (!context.facts.exists(ir::kDefaultTransmitter))
    return fmt::format("no cone makes a synapse for {} to arrive by", name);
  if (isReceptor) return fmt::format("no neuron ever fires, so nothing arrives at {}", name);
  return fmt::format("no cell sends {}", name);
}

void neverExpressed(Context& context) {
  for (const uint32_t index : context.genes()) {
    if (context.facts.expressedIn(index) != 0) continue;
    const ir::Gene gene = context.module.genome[index];
    std::optional<std::string> reason = ownReason(context, gene);
    if (!reason && !context.isWhole()) continue;
    if (!reason) reason = widerReason(context, gene);
    context
        .warn(Code::NeverExpressed, context.module.genes[index].syntax->span,
              "this gene is never expressed: " + *reason, "mend its condition, or remove it")
        .fix = context.geneRemoval(index);
  }
}

}  // namespace neurula::lints
