#include "compiler/ir/facts.hpp"

#include <algorithm>
#include <utility>

namespace neurula::ir {
namespace {

constexpr int kTypeBits = 32;
constexpr Range kUnknown{kEverywhere, kEverywhere};

/// Each pass follows one more link of a chain of genes. A bound keeps the time linear on any genome.
constexpr int kMaxPasses = 64;

/// The mature contexts of the types that `contexts` holds at either age.
constexpr Contexts asMature(Contexts contexts) { return (contexts | contexts << kTypeBits) & kMature; }

constexpr Range complement(Range range) { return {range.partial, range.positive}; }
constexpr Range zeroUnless(Contexts contexts) { return {contexts, kEverywhere}; }

// A `SubstrateMask` has 32 bits for internal proteins, 16 for what diffuses, and 16 for signals: the
// transmitters and the activation.
constexpr uint64_t kAllSubstrates = ~uint64_t{0};
constexpr uint64_t kAllSignals = uint64_t{0xFFFF} << 48;

/// The bits of what an operand's level depends on.
constexpr uint64_t maskOf(Operand operand) {
  if (operand.is(Kind::Receptor)) return maskOf(operand.source()) | maskOf(kActivation);
  if (operand.is(Kind::InternalProtein)) return uint64_t{1} << operand.index() % 32;
  return uint64_t{1} << (operand.is(kFields) ? 32 : 48) << operand.index() % 16;
}

constexpr bool makesInternalProtein(Item command) {
  return command.op == Op::Prd && command.operand.is(Kind::InternalProtein);
}

/// Adds to the set, and returns whether it grew.
bool grow(Contexts& set, Contexts more) {
  const bool grows = (more & ~set) != 0;
  set |= more;
  return grows;
}

}  // namespace

Range applyAtom(Op op, Range value, Range x) {
  switch (info(op).combiner) {
    case Combiner::Add:
    case Combiner::Max: value = {value.positive | x.positive, value.partial & x.partial}; break;
    case Combiner::Multiply:
    case Combiner::Min:
    case Combiner::IfAny: value = {value.positive & x.positive, value.partial | x.partial}; break;
    case Combiner::Subtract:
    case Combiner::IfNone: value = {value.positive & x.partial, value.partial | x.positive}; break;
    case Combiner::None: break;
  }
  return info(op).complements ? complement(value) : value;
}

bool requiresAbsence(Gene gene, Operand substrate) {
  return std::ranges::find(gene.atoms, Item{Op::Nny, substrate}) != gene.atoms.end();
}

Facts::Facts(const Genome& genome) : model_(genome.model()), genes_(genome.size()) {
  initialise(genome);
  SubstrateMask stale = kAllSubstrates;
  for (int pass = 0; pass < kMaxPasses; ++pass) {
    const bool spread = propagate(genome, stale);
    narrowSaturation(genome);
    stale = std::exchange(changed_, 0);
    if (!spread && stale == 0) return;
  }
  assumeAnything(genome);
}

/// Gives each type its bits, and notes what each gene reads.
void Facts::initialise(const Genome& genome) {
  int types = 0;
  const auto assignContexts = [&](Operand type) {
    Contexts& contexts = state_[type].contexts;
    if (contexts != 0) return;
    contexts = (Contexts{1} | Contexts{1} << kTypeBits) << std::min(types, kTypeBits - 1);
    if (++types > kTypeBits) shared_ = contexts;
  };
  const auto addFounder = [&](Operand type) {
    assignContexts(type);
    living_ |= contextsOf(type);
  };
  const ModelTraits& traits = traitsOf(model_);
  addFounder(kStem);
  for (uint32_t index = 0; index < traits.expressingSensorTypes; ++index)
    addFounder(Operand(Kind::SensorType, index));
  for (uint32_t index = 0; index < traits.expressingActuatorTypes; ++index)
    addFounder(Operand(Kind::ActuatorType, index));

  for (uint32_t index = 0; index < genome.size(); ++index) {
    GeneState& entry = genes_[index];
    for (const auto& [op, operand, range] : genome[index].atoms)
      if (info(op).role != Role::TypeGuard && operand.is(kReadable)) entry.reads |= maskOf(operand);
    for (const auto& [op, operand, range] : genome[index].commands) {
      const Effect effect = info(op, model_).effect;
      if (effect == Effect::Divide) assignContexts(operand);
      hasMoves_ |= effect == Effect::Move;
      if (effect == Effect::GrowDendrite || effect == Effect::GrowAxon) entry.reads |= maskOf(operand);
      if (!makesInternalProtein({op, operand}) || traits.daughterInheritsProteins) continue;
      entry.makesProtein = true;
      saturated_[operand] = kMature;
    }
  }
}

Range Facts::membership(Operand type) const {
  const Contexts contexts = contextsOf(type);
  return {contexts, ~contexts | shared_};
}

bool Facts::exists(Operand operand) const {
  switch (operand.kind()) {
    case Kind::NeuronType:
    case Kind::ExternalProtein:
    case Kind::InternalProtein: return state_.get(operand).madeIn != 0 || state_.get(operand).isGiven;
    case Kind::Transmitter:
      return wired_ && (operand == kDefaultTransmitter || (state_.get(operand).madeIn != 0 && excitable()));
    case Kind::Activation: return excitable();
    case Kind::Receptor: {
      const Operand source = operand.source();
      const bool sends =
          source.is(kNeuronTypes) ? exists(source) && excitable() : !source.is(Kind::ActuatorType);
      return wired_ && sends;
    }
    case Kind::StemType:
    case Kind::SensorType:
    case Kind::ActuatorType:
    case Kind::RewardType:
    case Kind::None:
    case Kind::Number:
    case Kind::Axis:
    case Kind::BodyAxis:
    case Kind::Exponent: break;
  }
  return true;
}

Range Facts::level(Operand operand) const {
  if (operand.is(Kind::Number)) return Range::exactly(operand.value());
  if (operand.is(Kind::Activation)) return zeroUnless(asMature(excitable_));
  // A protein that is neither inherited nor given is only in the types that make it, after their first step.
  if (operand.is(Kind::InternalProtein) && !traitsOf(model_).daughterInheritsProteins) {
    const Substrate protein = state_.get(operand);
    return {protein.isGiven ? kEverywhere : asMature(protein.madeIn), ~saturated_.get(operand)};
  }
  return zeroUnless(exists(operand) ? kEverywhere : 0);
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
  for (const auto& [op, operand, range] : gene.atoms) {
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

/// Notes what becomes possible when the command is expressed in these contexts.
void Facts::recordEffect(Item command, Contexts expressed) {
  const Operand operand = command.operand;
  const auto recordMade = [&] {
    Contexts& madeIn = state_[operand].madeIn;
    // Only an internal protein's level depends on where it is made.
    const bool changesLevel = madeIn == 0 || operand.is(Kind::InternalProtein);
    if (grow(madeIn, expressed) && changesLevel) changed_ |= maskOf(operand);
  };
  switch (info(command.op, model_).effect) {
    case Effect::Produce:
    case Effect::SwitchTransmitter: recordMade(); break;
    case Effect::Give:
      if (!std::exchange(state_[operand].isGiven, true)) changed_ |= maskOf(operand);
      break;
    case Effect::Divide:
      recordMade();
      living_ |= contextsOf(operand);
      canDivide_ = true;
      break;
    case Effect::Excite:
      if (command.gain() > 0 && grow(excitable_, expressed))
        changed_ |= excitable_ == expressed ? kAllSignals : maskOf(kActivation);
      break;
    case Effect::GrowDendrite:
    case Effect::GrowAxon:
      if (canWire(operand) && !std::exchange(wired_, true)) changed_ |= kAllSignals;
      break;
    // These make nothing present that was absent.
    case Effect::None:
    case Effect::Absorb:
    case Effect::Inhibit:
    case Effect::Strengthen:
    case Effect::Weaken:
    case Effect::Relax:
    case Effect::TuneLearning:
    case Effect::AimDivision:
    case Effect::SteerAxon:
    case Effect::Move:
    case Effect::Die: break;
  }
}

/// Evaluates again the genes that read a `stale` level, or one that has changed since. Returns whether a new
/// type arose.
bool Facts::propagate(const Genome& genome, SubstrateMask stale) {
  const Contexts livingBefore = living_;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    GeneState& entry = genes_[index];
    const bool isStale = stale == kAllSubstrates || (entry.reads & (stale | changed_)) != 0;
    if (isStale) entry.value = evaluate(genome[index]);
    const Contexts expressed = expressedIn(index);
    if ((std::exchange(entry.recorded, expressed) != expressed || isStale) && expressed != 0)
      for (const Item command : genome[index].commands) recordEffect(command, expressed);
  }
  return living_ != livingBefore;
}

// A protein stays at 1 in the mature neurons of a type that is sure to make 1 of it at both ages. Every
// protein is taken to until that is disproved, which lets a latch such as `ANY[ip0] -> PRD[ip0]` prove
// itself.
void Facts::narrowSaturation(const Genome& genome) {
  const auto forEachProduct = [&](auto visit) {
    for (uint32_t index = 0; index < genome.size(); ++index)
      if (genes_[index].makesProtein)
        for (const Item command : genome[index].commands)
          if (makesInternalProtein(command)) visit(command.operand, genes_[index].value);
  };
  SubstrateMap<Contexts> surelyMade;
  forEachProduct([&](Operand protein, Range value) { surelyMade[protein] |= ~value.partial; });
  forEachProduct([&](Operand protein, Range /*value*/) {
    const Contexts disproved = saturated_[protein] & asMature(~surelyMade.get(protein));
    saturated_[protein] &= ~disproved;
    if (disproved != 0) changed_ |= maskOf(protein);
  });
}

/// Replaces the facts with ones that hold for any genome, where the passes did not settle.
void Facts::assumeAnything(const Genome& genome) {
  living_ = excitable_ = kEverywhere;
  wired_ = canDivide_ = true;
  saturated_ = {};
  for (GeneState& entry : genes_) entry.value = kUnknown;
  for (const Item item : genome.items()) {
    if (item.operand.is(kReadable)) state_[item.operand.substrate()].madeIn = kEverywhere;
    if (item.op == Op::Giv) state_[item.operand].isGiven = true;
  }
}

}  // namespace neurula::ir
