#include "evolve/breeding/tissue_idioms.hpp"

#include <algorithm>
#include <cmath>

#include "evolve/tuning/genome_numbers.hpp"
#include "runtime/tissue/segmentation.hpp"

namespace neurula::evolve {

using ir::Item;
using ir::Kind;
using ir::Op;
using ir::Operand;

Operand TissueIdioms::randomField() {
  if (random_.chance(periphery_.isSegmented ? 0.4 : 0.7)) return ir::kBodyAxis;
  const uint32_t arrays = periphery_.sensors + periphery_.actuators;
  if (arrays == 0) return random_.pick(plan_.types).type;
  const uint32_t index = random_.below(arrays);
  return index < periphery_.sensors ? Operand(Kind::SensorType, index)
                                    : Operand(Kind::ActuatorType, index - periphery_.sensors);
}

// Fields fall steeply with distance, so thresholds are spread evenly over the orders of magnitude.
Operand TissueIdioms::markOn(Operand field) {
  const int halvings =
      static_cast<int>(field == ir::kBodyAxis ? random_.between(2, 5) : random_.between(4, 8));
  const Operand threshold = levelOf(std::ldexp(1 + random_.unit(), -halvings));
  const Operand mark = editable_.fresh(Kind::InternalProtein);
  editable_.genes.push_back({{{Op::Add, field}, {Op::Sub, threshold}}, {{Op::Prd, mark}}});
  return mark;
}

void TissueIdioms::found() {
  if (!patternTypes_.empty()) {
    // A newborn has made no mark yet, so she waits a step before she bears.
    const Operand age = editable_.fresh(Kind::InternalProtein);
    editable_.genes.push_back({{{Op::Noc}}, {{Op::Prd, age}}});
    editable_.genes.push_back({{{Op::Any, age}}, {{Op::Spl, random_.pick(patternTypes_)}}});
    return splitRegion();
  }

  editable_.genes.push_back({{{Op::Noc}}, {{Op::Spl, ir::kStem}}});
  for (const Operand input : inputsOf(periphery_))
    editable_.genes.back().commands.push_back({Op::Gdr, input});
  for (uint32_t index = 0; index < periphery_.actuators; ++index) {
    // An actuator adds up all that reaches it, so a lone one is often best heard by only the cells beside it.
    const Operand actuator(Kind::ActuatorType, index);
    const bool isNarrow = random_.chance(periphery_.hasLoneActuator ? 0.7 : 0.3);
    const Item condition = isNarrow ? Item{Op::Any, markOn(actuator)} : Item{Op::Noc};
    editable_.genes.push_back({{condition}, {{Op::Gra, actuator}}});
  }
  // Inputs can reach a lone actuator only from segment to segment.
  if (periphery_.hasLoneActuator || random_.chance(0.5)) addFieldWire();
}

void TissueIdioms::addFieldWire() {
  constexpr uint8_t kSegment = Segmentation::kRowsInSegment;
  Item cone{Op::Gdr, ir::kBodyAxis, kSegment};  // It ends at the same place in the segment before.
  if (random_.chance(0.5)) {
    const uint32_t range = random_.chance(0.3) ? kSegment : random_.below(size_t{2} * kSegment);
    cone = {random_.chance(0.7) ? Op::Gdr : Op::Gra, randomField(), static_cast<uint8_t>(range)};
  }
  editable_.genes.push_back({{{Op::Noc}}, {cone}});
}

void TissueIdioms::addMark() {
  if (editable_.genes.empty()) return;
  const size_t index = random_.below(editable_.genes.size());
  const Operand mark = markOn(randomField());
  EditableGenome::Gene& gene = editable_.genes[index];
  const auto isReceptor = [](Item atom) { return atom.operand.is(Kind::Receptor); };
  if (std::ranges::none_of(gene.atoms, isReceptor) || random_.chance(0.4))
    return gene.atoms.push_back({random_.chance(0.5) ? Op::Any : Op::Nny, mark});

  // Cells at an end of the tissue lack a neighbour's signal, so there a copy of the gene does without one.
  EditableGenome::Gene copy = gene;
  do {
    const auto atom = copy.atoms.begin() + random_.below(copy.atoms.size());
    if (isReceptor(*atom)) copy.atoms.erase(atom);
  } while (copy.atoms.size() == gene.atoms.size());
  copy.atoms.push_back({Op::Any, mark});
  editable_.genes.push_back(std::move(copy));
}

void TissueIdioms::splitRegion() {
  std::vector<size_t> births;
  for (size_t index = 0; index < editable_.genes.size(); ++index)
    if (std::ranges::count(editable_.genes[index].commands, Op::Spl, &Item::op) > 0) births.push_back(index);
  if (births.empty()) return;
  const size_t index = random_.pick(births);
  const Operand mark = markOn(randomField());
  std::array sides{Item{Op::Any, mark}, Item{Op::Nny, mark}};
  random_.shuffle(sides);
  EditableGenome::Gene other{editable_.genes[index].atoms, {{Op::Spl, random_.pick(patternTypes_)}}};
  editable_.genes[index].atoms.push_back(sides[0]);
  other.atoms.push_back(sides[1]);
  if (random_.chance(0.9)) editable_.genes.push_back(std::move(other));  // Otherwise that part stays empty.
}

void TissueIdioms::addDivision() {
  const Operand type = random_.pick(plan_.types).type;
  EditableGenome::Gene gene{{{Op::Sup, type}}, {{Op::Spl, type}}};
  if (plan_.notation == Notation::Full && random_.chance(0.7))
    gene.atoms.insert(gene.atoms.end(), {{Op::Add, levelOf(0.1 + 0.5 * random_.unit())}, {Op::Sub, type}});
  editable_.genes.push_back(std::move(gene));
}

}  // namespace neurula::evolve
