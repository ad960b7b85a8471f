#include "tests/support/plain_organism.hpp"

#include <algorithm>
#include <utility>

namespace neurula::testing {
namespace {

using ir::Kind;
using ir::Op;

enum Direction : uint8_t { kEast, kNorthEast, kNorthWest, kWest, kSouthWest, kSouthEast, kDirections };

float sat(float x) { return std::clamp(x, 0.0F, 1.0F); }

float amountOf(const std::map<ir::Operand, float>& amounts, ir::Operand substrate, float otherwise) {
  const auto found = amounts.find(substrate);
  return found == amounts.end() ? otherwise : found->second;
}

}  // namespace

PlainOrganism::PlainOrganism(ir::Genome genome, const Tissue& tissue, uint64_t seed)
    : genome_(std::move(genome)),
      size_(tissue.size),
      firstColumn_(tissue.firstNeuronColumn()),
      columns_(tissue.neuronColumns()),
      chemistry_(tissue.chemistry),
      injuries_(tissue.injuriesFor(seed)),
      adultAt_(tissue.adultAt),
      seed_(seed) {
  for (const Founder& founder : tissue.founders()) addCell(founder.position, founder.type);
}

void PlainOrganism::addCell(Position position, ir::Operand type) {
  occupants_[position] = cells_.size();
  cells_.push_back({position, type});
}

std::optional<Position> PlainOrganism::neighbour(Position position, int direction) const {
  const uint32_t shift = position.y % 2;
  const std::array<uint32_t, kDirections> dx{1, shift, shift - 1, ~0U, shift - 1, shift};
  const std::array<uint32_t, kDirections> dy{0, ~0U, ~0U, 0, 1, 1};
  const Position next{position.x + dx[direction], position.y + dy[direction]};
  return next.x < size_.width && next.y < size_.height ? std::optional(next) : std::nullopt;
}

float PlainOrganism::concentration(ir::Operand substrate, std::optional<Position> position) const {
  if (substrate == ir::kBodyAxis)
    return position && isInNeuronColumns(*position) ? 1 / float(1 + position->y) : 0;
  const auto field = fields_.find(substrate);
  return field == fields_.end() || !position ? 0 : field->second[position->y * size_.width + position->x];
}

void PlainOrganism::deposit(ir::Operand substrate, Position position, float amount) {
  std::vector<float>& field = fields_[substrate];
  field.resize(size_t{size_.width} * size_.height);
  field[position.y * size_.width + position.x] = std::min(1.0F, concentration(substrate, position) + amount);
}

float PlainOrganism::level(const Cell& cell, ir::Operand operand) const {
  if (operand.is(Kind::Number)) return operand.value();
  if (operand.is(Kind::Receptor)) return flush(std::min(1.0F, amountOf(cell.receptors, operand.source(), 0)));
  if (operand.is(Kind::Activation)) return cell.activation;
  return operand.is(ir::kFields) ? concentration(operand, cell.position) : amountOf(cell.inside, operand, 0);
}

float PlainOrganism::condition(const Cell& cell, ir::Gene gene) const {
  std::optional<float> running;
  for (const auto& [op, operand, range] : gene.atoms) {
    if ((op == Op::Sup && cell.type != operand) || (op == Op::Nsup && cell.type == operand)) return 0;
    if (op == Op::Sup || op == Op::Nsup || op == Op::Noc) continue;
    const float v = running.value_or(op == Op::Add || op == Op::Or || op == Op::Nor ? 0 : 1);
    const float x = level(cell, operand);
    if ((op == Op::Any && x == 0) || (op == Op::Nny && x > 0)) return 0;
    switch (op) {
      case Op::Add: running = sat(v + x); break;
      case Op::Sub: running = sat(v - x); break;
      case Op::Mul: running = v * x; break;
      case Op::And: running = std::min(v, x); break;
      case Op::Nand: running = 1 - std::min(v, x); break;
      case Op::Or: running = std::max(v, x); break;
      case Op::Nor: running = 1 - std::max(v, x); break;
      default: running = v;
    }
  }
  return flush(running.value_or(1));
}

void PlainOrganism::step(std::span<const float> inputs, float reward) {
  injure();
  std::vector<Signal> signals;
  for (Cell& cell : cells_) {
    if (cell.type.is(Kind::SensorType)) cell.activation = inputs[signals.size()];
    if (cell.type.is(Kind::RewardType)) cell.activation = reward;
    signals.push_back({cell.transmitter, cell.activation});
  }
  for (Cell& cell : cells_) transmit(cell, signals);
  for (size_t id = 0; id < cells_.size(); ++id)
    if (cells_[id].type.is(ir::kNeuronTypes) && !cells_[id].removed) express(id, signals);
  for (const Cell& cell : cells_)
    if (!cell.removed && !isAdult()) deposit(cell.type, cell.position, chemistry_.emission);
  dieAndMove();
  divide();
  diffuse();
  for (size_t id = 0; id < cells_.size() && !isAdult(); ++id) grow(id);
  ++step_;
}

void PlainOrganism::transmit(Cell& cell, const std::vector<Signal>& signals) const {
  float total = 0;
  Amounts sums;
  cell.receptors.clear();
  for (const auto& [source, weights] : cell.inputs) {
    const auto [transmitter, activation] = signals[source];
    total += activation;
    sums[transmitter] += amountOf(weights, transmitter, 1) * activation;
    cell.receptors[cells_[source].type] += amountOf(weights, transmitter, 1) * activation;
  }
  if (cell.type.is(Kind::ActuatorType)) cell.activation = std::min(1.0F, total);
  std::erase_if(cell.inside, [](const auto& entry) { return entry.first.is(Kind::Transmitter); });
  for (const auto& [transmitter, sum] : sums) cell.inside[transmitter] = flush(std::min(1.0F, sum));
}

void PlainOrganism::express(size_t id, const std::vector<Signal>& signals) {
  Cell& cell = cells_[id];
  std::map<ir::Item, float> sums;
  std::map<ir::Item, uint32_t> occurrences;
  for (uint32_t index = 0; index < genome_.size(); ++index) {
    const float c = condition(cell, genome_[index]);
    if (c == 0) continue;
    expressed_.insert(index);
    for (const ir::Item command : genome_[index].commands) {
      const bool hasGain = command.op == Op::Ext || command.op == Op::Inh;
      sums[hasGain ? ir::Item{command.op} : command] += command.gain() * c;
      if (command.op == Op::Dfn) cell.transmitter = command.operand;
      if (info(command.op).chanceNumber != 0 && !isAdult())
        takeChance(id, command, occurrences[{command.op, command.operand}]++, c);
    }
  }

  cell.gifts.clear();
  for (const auto& [command, sum] : sums) {
    if (command.op == Op::Giv) cell.gifts[command.operand] = std::min(1.0F, sum);
    if (command.op == Op::Prd && command.operand.is(Kind::ExternalProtein))
      deposit(command.operand, cell.position, sum);
    if (command.operand.is(Kind::InternalProtein)) cell.inside.try_emplace(command.operand);
  }
  for (auto& [protein, amount] : cell.inside)
    if (protein.is(Kind::InternalProtein))
      amount = flush(std::min(1.0F, amount * (1 - chemistry_.proteinDecay) + sums[{Op::Prd, protein}]));

  const float excite = sums[{Op::Ext}];
  const float inhibit = sums[{Op::Inh}];
  const bool decays = !chemistry_.decayOnlyWhenIdle || (excite == 0 && inhibit == 0);
  cell.activation =
      flush(sat(cell.activation * (decays ? 1 - chemistry_.activationDecay : 1) + (excite - inhibit)));
  learn(cell, sums, signals);
}

void PlainOrganism::takeChance(size_t id, ir::Item command, uint32_t occurrence, float chance) {
  const std::map<Op, uint32_t> numbers{
      {Op::Gdr, 1}, {Op::Gra, 2}, {Op::Spl, 3}, {Op::Mov, 11}, {Op::Die, 12}};
  uint32_t code = command.op == Op::Die ? 0 : command.operand.code();
  if (command.operand == ir::kBodyAxis) code = 8 << 16;
  const RandomWords words =
      randomBlock(seed_, {step_, uint32_t(id), numbers.at(command.op) << 24 | code, occurrence});
  if (toUnit(words[0]) >= chance) return;
  if (command.op == Op::Spl) {
    births_.insert({id, command.operand, occurrence, words[1]});
  } else if (command.op == Op::Die) {
    deaths_.insert(id);
  } else if (command.op == Op::Mov) {
    moves_.emplace(id, command.operand);
  } else {
    cells_[id].cones.try_emplace(command, Cone{cells_[id].position});
  }
}

void PlainOrganism::learn(Cell& cell, std::map<ir::Item, float>& sums,
                          const std::vector<Signal>& signals) const {
  for (auto& [source, weights] : cell.inputs) {
    const auto [transmitter, activation] = signals[source];
    const float w = amountOf(weights, transmitter, 1);
    const float change = sums[{Op::ModUp, transmitter}] - sums[{Op::ModDown, transmitter}];
    weights[transmitter] = flush(std::min(chemistry_.maxWeight, w + (w * activation) * change));
    for (auto& [each, weight] : weights) {
      const float pull = (weight * chemistry_.relaxation) * sums[{Op::Rlx, each}];
      weight = weight > 1 ? std::max(1.0F, weight - pull) : std::min(1.0F, weight + pull);
    }
  }
}

void PlainOrganism::injure() {
  uint32_t number = 0;
  for (const Injury& injury : injuries_) {
    if (injury.step != step_) continue;
    std::vector<size_t> covered;
    for (size_t id = 0; id < cells_.size(); ++id) {
      const Cell& cell = cells_[id];
      if (cell.type.is(ir::kNeuronTypes) && !cell.removed && injury.covers(cell.type, cell.position))
        covered.push_back(id);
    }
    Random(seed_, Random::Purpose::Injury, step_, number++).shuffle(covered);
    for (size_t i = 0; double(i) + 0.5 <= injury.share * double(covered.size()); ++i) remove(covered[i]);
  }
}

void PlainOrganism::remove(size_t id) {
  occupants_.erase(cells_[id].position);
  cells_[id] = {.type = cells_[id].type, .removed = true};
  for (const auto& [position, other] : occupants_) cells_[other].inputs.erase(id);
}

void PlainOrganism::dieAndMove() {
  for (const size_t id : std::exchange(deaths_, {})) remove(id);
  for (const auto& [id, substrate] : std::exchange(moves_, {})) {
    if (cells_[id].removed) continue;
    Position best = cells_[id].position;
    for (int direction = 0; direction < kDirections; ++direction)
      if (const auto site = neighbour(cells_[id].position, direction);
          isFree(site) && concentration(substrate, site) > concentration(substrate, best))
        best = *site;
    occupants_.erase(std::exchange(cells_[id].position, best));
    occupants_[best] = id;
  }
}

void PlainOrganism::divide() {
  for (const Birth& birth : births_) {
    if (cells_[birth.mother].removed) continue;
    std::vector<Position> free;
    for (int direction = 0; direction < kDirections; ++direction)
      if (const auto site = neighbour(cells_[birth.mother].position, direction); isFree(site))
        free.push_back(*site);
    if (free.empty()) continue;
    addCell(free[toIndex(birth.draw, free.size())], birth.type);
    cells_.back().inside = cells_[birth.mother].gifts;
  }
  births_.clear();
}

void PlainOrganism::diffuse() {
  const float d = chemistry_.diffusion;
  for (auto& entry : fields_) {
    if (isAdult() && !entry.first.is(Kind::ExternalProtein)) continue;
    std::vector<float> next;
    for (uint32_t y = 0; y < size_.height; ++y) {
      for (uint32_t x = 0; x < size_.width; ++x) {
        const auto c = [&](int direction) {
          return concentration(entry.first, neighbour({x, y}, direction));
        };
        const float around =
            (c(kWest) + c(kEast)) + ((c(kNorthWest) + c(kNorthEast)) + (c(kSouthWest) + c(kSouthEast)));
        next.push_back(flush(std::min(
            1.0F, ((1 - d) - chemistry_.fieldDecay) * entry.second[next.size()] + (d / 6) * around)));
      }
    }
    entry.second = next;
  }
}

void PlainOrganism::grow(size_t owner) {
  std::map<ir::Item, Cone> moved;
  for (const auto& [command, cone] : cells_[owner].cones) {
    const auto [position, moves] = cone;
    Position best = position;
    for (int direction = 0; direction < kDirections; ++direction)
      if (const auto site = neighbour(position, direction);
          site && concentration(command.operand, site) > concentration(command.operand, best))
        best = *site;
    const bool arrives =
        command.range == 0 ? best == position : best != position && moves + 1 == command.range;
    if (best != position && !arrives) moved[command] = {best, moves + 1};
    const auto met = occupants_.find(best);
    if (!arrives || met == occupants_.end() || met->second == owner) continue;
    const size_t from = command.op == Op::Gdr ? met->second : owner;
    Cell& to = cells_[command.op == Op::Gdr ? owner : met->second];
    if (!cells_[from].type.is(Kind::ActuatorType) && !to.type.is({Kind::SensorType, Kind::RewardType}))
      to.inputs.try_emplace(from);
  }
  cells_[owner].cones = moved;
}

std::vector<float> PlainOrganism::outputs() const {
  std::vector<float> outputs;
  for (const Cell& cell : cells_)
    if (cell.type.is(Kind::ActuatorType)) outputs.push_back(cell.activation);
  return outputs;
}

Snapshot PlainOrganism::snapshot() const {
  Snapshot snapshot;
  for (size_t id = 0; id < cells_.size(); ++id) {
    if (cells_[id].removed) continue;
    snapshot.cells.push_back({CellId(id), cells_[id].position, cells_[id].type, cells_[id].activation});
    for (const auto& [source, weights] : cells_[id].inputs)
      snapshot.synapses.push_back(
          {CellId(source), CellId(id), amountOf(weights, cells_[source].transmitter, 1)});
  }
  return snapshot;
}

}  // namespace neurula::testing
