#include "compiler/ir/facts.hpp"

#include <algorithm>
#include <utility>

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

constexpr uint64_t kAllTopics = ~uint64_t{0};
constexpr uint64_t kSignalTopics = uint64_t{0xFFFF} << 48;

/// Transmitters and activation have `kSignalTopics`.
constexpr uint64_t topicOf(Operand substrate) {
  if (substrate.is(Kind::InternalProtein)) return uint64_t{1} << substrate.index() % 32;
  return uint64_t{1} << (substrate.is(kDiffusing) ? 32 : 48) << substrate.index() % 16;
}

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

Facts::Facts(const Genome& genome) : model_(genome.model()), entries_(genome.size()) {
  survey(genome);
  Topics stale = kAllTopics;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const bool spread = propagate(genome, stale);
    narrowSaturation(genome);
    stale = std::exchange(changed_, 0);
    if (!spread && stale == 0) return;
  }
  assumeAnything(genome);
}

void Facts::survey(const Genome& genome) {
  int types = 0;
  const auto assignContexts = [&](Operand type) {
    Contexts& contexts = state_[type].contexts;
    if (contexts != 0) return;
    contexts = (Contexts{1} | Contexts{1} << kTypeBits) << std::min(types, kTypeBits - 1);
    if (++types > kTypeBits) shared_ = contexts;
  };
  assignContexts(kStem);
  living_ = contextsOf(kStem);
  if (model_ == Model::Embryo) {  // Its inputs and outputs read the genome too.
    for (uint32_t array = 0; array <= kMostOutputArrays; ++array) {
      const Operand type = array == 0 ? Operand(Kind::SensorType) : Operand(Kind::ActuatorType, array - 1);
      assignContexts(type);
      living_ |= contextsOf(type);
    }
  }
  for (uint32_t index = 0; index < genome.size(); ++index) {
    Entry& entry = entries_[index];
    for (const auto& [op, operand] : genome[index].atoms)
      if (info(op).role != Role::TypeGuard && operand.is(kLevels)) entry.reads |= topicOf(operand);
    for (const auto& [op, operand] : genome[index].commands) {
      if (op == Op::Spl) assignContexts(operand);
      hasMoves_ |= op == Op::Mov && model_ == Model::Lattice;
      if (growsCone(op)) entry.reads |= topicOf(operand);
      if (!operand.is(Kind::InternalProtein) || model_ == Model::Embryo) continue;
      entry.makesProtein = true;
      saturated_[operand] = kAdult;
    }
  }
}

Range Facts::membership(Operand type) const {
  const Contexts contexts = contextsOf(type);
  return {contexts, ~contexts | shared_};
}

bool Facts::exists(Operand substrate) const {
  if (substrate.is({Kind::Axis, Kind::Exponent})) return true;
  const bool made = state_.get(substrate).madeIn != 0;
  switch (substrate.kind()) {
    case Kind::NeuronType:
    case Kind::ExternalProtein:
    case Kind::InternalProtein: return made;
    case Kind::Transmitter: return wired_ && (substrate == kDefaultTransmitter || (made && excitable()));
    case Kind::Activation: return excitable();
    default: return true;
  }
}

Range Facts::level(Operand operand) const {
  switch (operand.kind()) {
    case Kind::Number: return Range::exactly(operand.value());
    case Kind::InternalProtein:
      // An embryo's daughter has her mother's proteins.
      if (model_ == Model::Embryo) return zeroUnless(exists(operand) ? kEverywhere : 0);
      return {asAdults(state_.get(operand).madeIn), ~saturated_.get(operand)};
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

void Facts::record(Gene gene, Contexts expressed) {
  for (const auto& [op, operand] : gene.commands) {
    if (op == Op::Prd || op == Op::Spl || op == Op::Dfn) {
      Contexts& madeIn = state_[operand].madeIn;
      const bool isNews = madeIn == 0 || operand.is(Kind::InternalProtein);
      if (grow(madeIn, expressed) && isNews) changed_ |= topicOf(operand);
    }
    if (op == Op::Spl) living_ |= contextsOf(operand);
    canDivide_ |= op == Op::Spl;
    if (op == Op::Ext && grow(excitable_, expressed))
      changed_ |= excitable_ == expressed ? kSignalTopics : topicOf(kActivation);
    if (growsCone(op) && canWire(operand) && !std::exchange(wired_, true)) changed_ |= kSignalTopics;
  }
}

/// Looks again at the genes that read a `stale` level, or one that has changed since. Returns whether a new
/// type arose.
bool Facts::propagate(const Genome& genome, Topics stale) {
  const Contexts livingBefore = living_;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    Entry& entry = entries_[index];
    const bool isStale = stale == kAllTopics || (entry.reads & (stale | changed_)) != 0;
    if (isStale) entry.value = evaluate(genome[index]);
    const Contexts expressed = expressedIn(index);
    if ((std::exchange(entry.recorded, expressed) != expressed || isStale) && expressed != 0)
      record(genome[index], expressed);
  }
  return living_ != livingBefore;
}

// A protein stays at 1 in the adults of a type that is sure to make 1 of it at both ages. Every protein is
// taken to until that is disproved, which lets a latch such as `ANY[ip0] -> PRD[ip0]` prove itself.
void Facts::narrowSaturation(const Genome& genome) {
  const auto forEachProduct = [&](auto visit) {
    for (uint32_t index = 0; index < genome.size(); ++index)
      if (entries_[index].makesProtein)
        for (const Item command : genome[index].commands)
          if (command.operand.is(Kind::InternalProtein)) visit(command.operand, entries_[index].value);
  };
  SubstrateMap<Contexts> surelyMade;
  forEachProduct([&](Operand protein, Range value) { surelyMade[protein] |= ~value.partial; });
  forEachProduct([&](Operand protein, Range /*value*/) {
    const Contexts disproved = saturated_[protein] & asAdults(~surelyMade.get(protein));
    saturated_[protein] &= ~disproved;
    if (disproved != 0) changed_ |= topicOf(protein);
  });
}

void Facts::assumeAnything(const Genome& genome) {
  living_ = excitable_ = kEverywhere;
  wired_ = canDivide_ = true;
  saturated_ = {};
  for (Entry& entry : entries_) entry.value = kUnknown;
  for (const Item item : genome.items())
    if (item.operand.is(kLevels)) state_[item.operand].madeIn = kEverywhere;
}

}  // namespace neurula::ir
