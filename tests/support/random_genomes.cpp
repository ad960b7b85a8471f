#include "tests/support/random_genomes.hpp"

#include "tests/support/helpers.hpp"

namespace neurula::testing {
namespace {

using ir::Kind;
using ir::Operand;

Operand randomOperand(Random& random, ir::KindSet kinds) {
  while (true) {
    const auto kind = static_cast<Kind>(random.below(static_cast<size_t>(Kind::Number) + 1));
    if (!kinds.contains(kind)) continue;
    switch (kind) {
      case Kind::Number:
        return Operand::number(random.pick(std::array{0.0F, 1.0F, 0.5F, 0.01F, random.unit()}));
      case Kind::SensorType:
      case Kind::ActuatorType: return Operand(kind, random.below(2));
      case Kind::NeuronType:
      case Kind::ExternalProtein:
      case Kind::InternalProtein:
      case Kind::Transmitter: return Operand(kind, random.chance(0.05) ? 100 : random.below(3));
      default: return Operand(kind);
    }
  }
}

std::vector<ir::Item> randomItems(Random& random, bool atoms, uint32_t count, Mortality mortality) {
  std::vector<ir::Item> items;
  while (items.size() < count) {
    const ir::Operation& operation = random.pick(ir::kOperations);
    if (operation.isInModel && operation.isAtom() == atoms && operation.op != ir::Op::Giv &&
        (operation.isInPaper || (mortality == Mortality::Mortal && random.chance(0.5))))
      items.push_back({operation.op, randomOperand(random, operation.takesGain() ? ir::KindSet{Kind::None}
                                                                                 : operation.operand.kinds)});
  }
  return items;
}

/// Gives some commands a gain, and makes some atoms read a receptor.
ir::Genome withGainsAndReceptors(const ir::Genome& genome, Random& random) {
  const auto change = [&](std::span<const ir::Item> items) {
    std::vector<ir::Item> changed(items.begin(), items.end());
    for (auto& [op, operand, range] : changed) {
      if (info(op).takesGain() && random.chance(0.5))
        operand = Operand::number(random.pick(
            std::array{0.0F, 0.1F, random.unit(), 4 * random.unit(), 4 * random.unit(), ir::kMaxGain}));
      if (info(op).operand.kinds.contains(Kind::Receptor) &&
          random.chance(operand.is(Kind::Transmitter) ? 0.5 : 0.15))
        operand = Operand::receptor(randomOperand(random, ir::kCellTypes));
    }
    return changed;
  };
  ir::Genome result;
  for (const ir::Gene gene : genome.genes()) {
    const std::vector<ir::Item> atoms = change(gene.atoms);
    result.append({atoms, change(gene.commands)});
  }
  // These listen to the cells that the idioms wire up.
  static const ir::Genome listeners = genomeOf(R"(
    ADD[@spt1] -> EXT[0.7]
    ADD[@spt0] -> EXT[1.3] EXT[0.1] MOD+[eNT]
    ADD[@acpt0] SUB[@acpt2] -> EXT[0.4] INH[0.1] MOD+[NT0]
  )");
  for (const ir::Gene gene : listeners.genes())
    if (random.chance(0.4)) result.append(gene);
  return result;
}

/// Makes some items read or follow the axis, gives some cones a range, and makes some proteins gifts.
ir::Genome withAxisRangesAndGifts(const ir::Genome& genome, Random& random) {
  const auto change = [&](std::span<const ir::Item> items) {
    std::vector<ir::Item> changed(items.begin(), items.end());
    for (auto& [op, operand, range] : changed) {
      if (info(op).operand.kinds.contains(Kind::BodyAxis) && random.chance(0.1)) operand = ir::kBodyAxis;
      if (growsCone(op) && random.chance(0.2)) range = random.between(1, 6);
      if (op == ir::Op::Prd && operand.is(Kind::InternalProtein) && random.chance(0.2)) op = ir::Op::Giv;
    }
    return changed;
  };
  ir::Genome result;
  for (const ir::Gene gene : genome.genes()) {
    const std::vector<ir::Item> atoms = change(gene.atoms);
    result.append({atoms, change(gene.commands)});
  }
  static const ir::Genome idioms = genomeOf(R"(
    NOC -> SPL[cpt] GDR[axis, 5]
    ADD[axis] -> GDR[spt0, 2] GDR[spt0] GDR[spt0, 1] GRA[axis, 2]
    ADD[ip2] ADD[0.3] -> GIV[ip2]
    ADD[ip2] ADD[@cpt] -> EXT[0.6]
  )");
  for (const ir::Gene gene : idioms.genes())
    if (random.chance(0.25)) result.append(gene);
  return result;
}

/// The `[chemistry]` table of a world, and its injuries.
std::string randomChemistryAndInjuries(Random& random, Mortality mortality) {
  std::string toml = "[chemistry]\nreward_sensor = true\n";
  const std::vector<std::pair<std::string, std::vector<std::string>>> settings{
      {"diffusion", {"0", "0.1", "0.49"}},    {"field_decay", {"0.01", "0.1", "0.5"}},
      {"emission", {"0", "0.01", "1"}},       {"protein_decay", {"0", "0.1", "1"}},
      {"activation_decay", {"0", "0.3"}},     {"decay_only_when_idle", {"true"}},
      {"relaxation", {"0", "0.5", "1"}},      {"max_weight", {"1", "2", "1e6"}},
      {"threshold", {"1e-12", "1e-3", "0.1"}}};
  for (const auto& [name, values] : settings)
    if (random.chance(0.2)) toml += fmt::format("{} = {}\n", name, random.pick(values));

  while (mortality == Mortality::Mortal && random.chance(0.6)) {
    toml += fmt::format("[[injury]]\nstep = {}\n{}\n", random.below(40),
                        random.pick(std::array{"type = 'acpt0'", "share = 0.5", "x = [0, 3]\ny = [1, 3]"}));
  }
  return toml;
}

/// The `[task]` table of a world with these columns, of which the first half are the sensors.
std::string randomSchedule(Random& random, const std::vector<std::string>& columns) {
  std::string toml = fmt::format("[task]\nschedule = '''\nsteps,{}\n", fmt::join(columns, ","));
  const auto level = [&] { return fmt::to_string(random.pick(std::array{0.0F, 1.0F, random.unit()})); };
  for (uint32_t rows = random.between(1, 8); rows > 0; --rows) {
    toml += fmt::to_string(random.pick(std::array{1, 3, 8, 30}));
    for (size_t column = 0; column < columns.size(); ++column)
      toml.append(",").append(column >= columns.size() / 2 && random.chance(0.4) ? "" : level());
    toml += '\n';
  }
  return toml + "'''\n";
}

}  // namespace

ir::Genome randomGenome(Random& random, uint32_t mostGenes, Mortality mortality, Notation notation) {
  static const ir::Genome idioms = genomeOf(R"(
    NOC -> PRD[ip0]
    ANY[ip1] -> PRD[ip1]
    SUP[cpt] NNY[ip0] -> SPL[acpt0] SPL[acpt1]
    SUP[acpt1] NNY[ip0] -> SPL[acpt2] SPL[acpt2]
    SUP[acpt0] -> GDR[spt0] GRA[cpt] DFN[NT0]
    NOC -> GDR[spt1] GRA[apt0]
    NSUP[acpt2] -> GDR[acpt2] GRA[apt1]
    ADD[eNT] -> EXT
    ADD[NT0] -> EXT MOD+[NT0]
  )");
  ir::Genome genome;
  const double idiomChance = random.pick(std::array{0.0, 0.5, 0.9});
  for (const ir::Gene idiom : idioms.genes())
    if (random.chance(idiomChance)) genome.append(idiom);
  for (uint32_t genes = random.below(random.between(1, mostGenes)); genes > 0; --genes) {
    const std::vector<ir::Item> atoms = randomItems(random, true, random.below(5), mortality);
    genome.append({atoms, randomItems(random, false, random.between(1, 3), mortality)});
  }
  // A gene that is sure to kill leaves nothing to compare.
  static const ir::Genome turnover =
      genomeOf("ADD[0.03] -> DIE\nADD[0.2] -> SPL[acpt0] MOV[apt0] MOV[acpt1]");
  if (mortality == Mortality::Mortal && random.chance(0.4))
    for (const ir::Gene gene : turnover.genes()) genome.append(gene);
  if (notation != Notation::Basic) genome = withGainsAndReceptors(genome, random);
  return notation == Notation::Full ? withAxisRangesAndGifts(genome, random) : genome;
}

ir::Genome randomEmbryoGenome(Random& random) {
  const auto items = [&](bool atoms, uint32_t count) {
    std::vector<ir::Item> list;
    while (list.size() < count) {
      const ir::Operation& operation = random.pick(operationsOf(ir::Model::Embryo));
      if (!operation.isInModel || operation.isAtom() != atoms ||
          (operation.op == ir::Op::Die && random.chance(0.7)))
        continue;
      const auto kind = static_cast<Kind>(random.below(static_cast<size_t>(Kind::Exponent) + 1));
      Operand operand = kind == Kind::Axis ? Operand(kind, random.below(ir::kAxes))
                                           : Operand(Kind::Exponent, random.below(2));
      if (operation.operand.kinds.contains(Kind::Exponent))
        operand = Operand(Kind::Exponent, random.below(2));
      if (!operand.is(operation.operand.kinds)) operand = randomOperand(random, operation.operand.kinds);
      list.push_back({operation.op, operand.is(Kind::SensorType) ? Operand(Kind::SensorType) : operand});
    }
    return list;
  };
  ir::Genome genome(ir::Model::Embryo);
  for (uint32_t genes = random.between(1, 30); genes > 0; --genes) {
    const std::vector<ir::Item> atoms = items(true, random.below(4));
    genome.append({atoms, items(false, random.between(1, 3))});
  }
  return genome;
}

std::shared_ptr<const LatticeWorld> randomWorld(Random& random, Mortality mortality) {
  const uint32_t longest = random.pick(std::array{8U, 14U, 14U, 34U});
  const uint32_t width = random.between(4, longest);
  std::string toml = fmt::format("[tissue]\nsize = '{}x{}'\n", width, random.between(4, longest));
  toml += randomChemistryAndInjuries(random, mortality);
  return worldOf(toml + randomSchedule(random, {"spt0", "spt1", "apt0", "apt1"}));
}

std::shared_ptr<const LatticeWorld> randomSegmentedWorld(Random& random, uint32_t mostSegments,
                                                         Mortality mortality) {
  const uint32_t segments = random.between(1, mostSegments);
  std::vector<std::string> columns;
  for (const char* array : {"spt0", "spt1", "apt0", "apt1"})
    for (uint32_t segment = 0; segment < segments; ++segment)
      columns.push_back(fmt::format("{}[{}]", array, segment));
  const std::string toml = randomChemistryAndInjuries(random, mortality);
  return worldOf(toml + randomSchedule(random, columns));
}

}  // namespace neurula::testing
