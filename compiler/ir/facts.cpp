#include "compiler/ir/facts.hpp"

#include <algorithm>

namespace neurula::ir {
namespace {

constexpr int kTypeBits = 32;
constexpr Range kUnknown{kEverywhere, kEverywhere};

/// Each pass follows one more link of a chain of genes. A bound keeps the time linear on any genome.
constexpr int kMaxPasses = 64;

/// The adult contexts of the types that `contexts` holds at either age.
constexpr Contexts asAdults(Contexts contexts) { return (contexts | contexts << kTypeBits) & kAdult; }

constexpr Range complement(Range range) { return {range.partial, range.positive}; }
constexpr Range zeroUnless(Contexts contexts) { return {contexts, kEverywhere}; }

bool grow(Contexts& set, Contexts more) {
  const bool grows = (more & ~set) != 0;
  set |= more;
  return grows;
}

}  // namespace

Range applyAtom(Op op, Range value, Range x) {
  const Primitive primitive = info(op).primitive;
  if (primitive == Primitive::SubFloored || primitive == Primitive::IfNone) x = complement(x);
  const bool raises = primitive == Primitive::AddCapped || primitive == Primitive::Max;
  value = raises ? Range{value.positive | x.positive, value.partial & x.partial}
                 : Range{value.positive & x.positive, value.partial | x.partial};
  return info(op).complements ? complement(value) : value;
}

bool requiresAbsence(Gene gene, Operand substrate) {
  return std::ranges::find(gene.atoms, Item{Op::Nny, substrate}) != gene.atoms.end();
}

Facts::Facts(const Genome& genome) : values_(genome.size()) {
  assignContexts(genome);
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const bool spread = propagate(genome, pass == 0);
    if (!narrowSaturation(genome) && !spread) return;
  }
  assumeAnything(genome);
}

void Facts::assignContexts(const Genome& genome) {
  int types = 0;
  const auto assign = [&](Operand type) {
    Contexts& contexts = state_[type].contexts;
    if (contexts != 0) return;
    contexts = (Contexts{1} | Contexts{1} << kTypeBits) << std::min(types, kTypeBits - 1);
    if (++types > kTypeBits) shared_ = contexts;
  };
  assign(kStem);
  for (const Item item : genome.items())
    if (item.op == Op::Spl) assign(item.operand);
  living_ = contextsOf(kStem);
}

Range Facts::membership(Operand type) const {
  const Contexts contexts = contextsOf(type);
  return {contexts, ~contexts | shared_};
}

bool Facts::exists(Operand substrate) const {
  const bool made = state_.get(substrate).madeIn != 0;
  switch (substrate.kind()) {
    case Kind::NeuronType:
    case Kind::ExternalProtein:
    case Kind::InternalProtein: return made;
    case Kind::Transmitter:
      return wiring_ != 0 && (substrate == kDefaultTransmitter || (made && excitable()));
    case Kind::Activation: return excitable();
    default: return true;
  }
}

Range Facts::level(Operand operand) const {
  switch (operand.kind()) {
    case Kind::Number: return Range::exactly(operand.value());
    case Kind::InternalProtein:
      return {asAdults(state_.get(operand).madeIn), kNewborn | unsaturated_.get(operand)};
    case Kind::Activation: return zeroUnless(asAdults(excitable_));
    default: return zeroUnless(exists(operand) ? kEverywhere : 0);
  }
}

Contexts Facts::scopeOf(Gene gene) const {
  Range scope = Range::exactly(1);
  for (const Item atom : gene.atoms)
    if (info(atom.op).role == Role::TypeGuard) scope = applyAtom(atom.op, scope, membership(atom.operand));
  return scope.positive & living_;
}

Range Facts::evaluate(Gene gene) const {
  const bool hasAbsences = std::ranges::find(gene.atoms, Op::Nny, &Item::op) != gene.atoms.end();
  Range value = Range::exactly(gene.start());
  Range guards = Range::exactly(1);
  for (const auto& [op, operand] : gene.atoms) {
    const Role role = info(op).role;
    if (role == Role::IdleAtom) continue;
    if (role == Role::TypeGuard) {
      guards = applyAtom(op, guards, membership(operand));
      continue;
    }
    const Range x =
        hasAbsences && op != Op::Nny && requiresAbsence(gene, operand) ? Range::exactly(0) : level(operand);
    Range& target = role == Role::LevelGuard ? guards : value;
    target = applyAtom(op, target, x);
  }
  return applyAtom(Op::Mul, value, guards);
}

bool Facts::record(Gene gene, Contexts expressed) {
  bool changed = false;
  for (const auto& [op, operand] : gene.commands) {
    if (op == Op::Prd || op == Op::Spl || op == Op::Dfn) changed |= grow(state_[operand].madeIn, expressed);
    if (op == Op::Spl) living_ |= contextsOf(operand);
    if (op == Op::Ext) changed |= grow(excitable_, expressed);
    if (growsCone(op) && exists(operand)) changed |= grow(wiring_, expressed);
  }
  return changed;
}

bool Facts::propagate(const Genome& genome, bool isFirstPass) {
  bool changed = false;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    const auto readsLevel = [](Item atom) {
      return atom.op != Op::Sup && atom.op != Op::Nsup && atom.op != Op::Noc;
    };
    if (isFirstPass || std::ranges::any_of(genome[index].atoms, readsLevel))
      values_[index] = evaluate(genome[index]);
    if (const Contexts expressed = expressedIn(index)) changed |= record(genome[index], expressed);
  }
  return changed;
}

// A protein stays at 1 in the adults of a type that is sure to make 1 of it at both ages. Every protein is
// taken to until that is disproved, which lets a latch such as `ANY[ip0] -> PRD[ip0]` prove itself.
bool Facts::narrowSaturation(const Genome& genome) {
  SubstrateMap<Contexts> surelyMade;
  for (uint32_t index = 0; index < genome.size(); ++index)
    for (const Item command : genome[index].commands)
      if (command.op == Op::Prd) surelyMade[command.operand] |= ~values_[index].partial;

  bool changed = false;
  for (const Item item : genome.items())
    if (item.operand.is(Kind::InternalProtein))
      changed |= grow(unsaturated_[item.operand], asAdults(~surelyMade.get(item.operand)));
  return changed;
}

void Facts::assumeAnything(const Genome& genome) {
  living_ = excitable_ = wiring_ = kEverywhere;
  std::ranges::fill(values_, kUnknown);
  for (const Item item : genome.items())
    if (!item.operand.is(Kind::Number))
      state_[item.operand].madeIn = unsaturated_[item.operand] = kEverywhere;
}

}  // namespace neurula::ir
