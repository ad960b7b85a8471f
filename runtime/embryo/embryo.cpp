// What genes read and what they do within a cell. embryo_fates.cpp has death, movement and division.
#include "runtime/embryo/embryo.hpp"

#include <stdexcept>

namespace neurula::embryo {
namespace {

using ir::Kind;
using ir::Op;

constexpr float kMiddle = 8;

/// What a gene reads of a level.
float noticed(float level) { return level < 0.01F ? 0 : level; }

Vector alongAxis(uint32_t axis) {
  const float sign = axis % 2 == 0 ? 1 : -1;
  return {axis / 2 == 0 ? sign : 0, axis / 2 == 1 ? sign : 0, axis / 2 == 2 ? sign : 0};
}

}  // namespace

Embryo::Embryo(const World& world, ir::SimdLevel level)
    : world_(world), level_(level), lanes_(world.inputs() + world.outputs() + kMostHidden), intents_(lanes_) {
  const auto addArray = [&](ir::Operand type, Size size) {
    const Vector corner = centreOf(type) - Vector{float(size.width - 1), float(size.height - 1), 0} * 0.5F;
    for (uint32_t site = 0; site < size.sites(); ++site) {
      const auto id = static_cast<uint32_t>(founders_.size());
      const uint32_t row = site / size.width;
      const Vector position = corner + Vector{float(site % size.width), float(row), 0};
      founders_.push_back({id, id, type, position, position});
    }
  };
  addArray(ir::Operand(Kind::SensorType), world.inputArray);
  for (uint32_t array = 0; array < world.outputArrays.size(); ++array)
    addArray(ir::Operand(Kind::ActuatorType, array), world.outputArrays[array]);
}

Vector Embryo::centreOf(ir::Operand array) const {
  if (array.is(Kind::SensorType)) return {kMiddle, kMiddle, kLowest};
  return {kMiddle * float(2 * array.index() + 1) / float(world_.outputArrays.size()), kMiddle, kHighest};
}

void Embryo::grow(const ir::EmbryoProgram& program, const ir::Kernel& kernel, uint64_t seed,
                  const Watcher& watcher) {
  startLife(program, seed);
  for (step_ = 0;; ++step_) {
    const bool isOver = step_ == world_.settings.growthSteps;
    if (isOver && !watcher) return;
    sense();
    kernel.run(rows_.table(), std::ranges::max(cells_ | std::views::transform(&Cell::lane)) + 1, 0);
    if (watcher) watcher(step_, *this);
    if (isOver) return;
    formIntents();
    changeChemistry();
    die();
    move();
    divide();
    bury();
    for (size_t index = 0; index < externals_.size(); ++index) chemicals_[index].diffuse();
  }
}

Embryo::Substance& Embryo::substance(ir::Operand operand) {
  std::vector<Substance>& list = operand.is(Kind::InternalProtein) ? internals_ : externals_;
  const auto found = std::ranges::find(list, operand, &Substance::operand);
  return found != list.end() ? *found : list.emplace_back(Substance{operand});
}

void Embryo::startLife(const ir::EmbryoProgram& program, uint64_t seed) {
  program_ = &program;
  seed_ = seed;
  usedSeed_ = false;
  rows_.reset(program.kernel, lanes_);
  internals_.clear();
  externals_.clear();
  for (const auto& [operand, row] : program.levels)
    if (operand.is(ir::kProteins)) substance(operand).level = row;
  for (const auto& [command, row] : program.drives) {
    if (!command.operand.is(ir::kProteins)) continue;
    Substance& named = substance(command.operand);
    if (command.op == Op::Prd || command.op == Op::Abs)
      (command.op == Op::Prd ? named.made : named.absorbed) = row;
  }
  proteins_.reshape(internals_.size(), lanes_);
  for (size_t index = 0; index < internals_.size(); ++index) std::fill_n(proteins_[index], lanes_, 0.0F);
  while (chemicals_.size() < externals_.size()) chemicals_.emplace_back(level_);
  for (Chemical& chemical : chemicals_) chemical.clear();

  cells_ = founders_;
  nextId_ = cells_.size();
  const Vector middle{kMiddle, kMiddle, kMiddle};
  cells_.push_back({nextId_, nextId_, ir::kStem, middle, middle});
  ++nextId_;
  freeLanes_ = (uint64_t{1} << kMostHidden) - 2;
  for (const Cell& cell : cells_) describeToGenes(cell);
}

/// Its type and the arrays' levels, which change only when it is born or moves.
void Embryo::describeToGenes(const Cell& cell) {
  for (const auto& [type, row] : program_->memberships) rows_[row][cell.lane] = type == cell.type ? 1 : 0;
  for (const auto& [operand, row] : program_->levels) {
    if (operand.is(ir::kProteins)) continue;
    constexpr float kFarthestNoticed = 7;
    const float distance = std::sqrt((cell.position - centreOf(operand)).squaredLength());
    rows_[row][cell.lane] = distance > kFarthestNoticed ? 0 : noticed(powerOfTwo(-distance));
  }
}

void Embryo::sense() {
  for (size_t index = 0; index < internals_.size(); ++index)
    if (const ir::Row row = internals_[index].level; row != ir::kNoRow)
      std::transform(proteins_[index], proteins_[index] + lanes_, rows_[row], noticed);
  for (size_t index = 0; index < externals_.size(); ++index)
    if (const ir::Row row = externals_[index].level; row != ir::kNoRow)
      for (const Cell& cell : cells_)
        rows_[row][cell.lane] = noticed(chemicals_[index].levelAt(cell.position));
}

void Embryo::addPulls(const ir::EmbryoProgram::Drive& drive, Vector Intent::* pull, Vector Cell::* place) {
  const auto [op, operand, range] = drive.command;
  const float sign = op == Op::AimAway || op == Op::MovAway || op == Op::GraAway ? -1 : 1;
  const float* strengths = rows_[drive.row];
  const auto addAll = [&](auto directionAt) {
    const auto add = [&](const Cell& cell) {
      Vector& total = intents_[cell.lane].*pull;
      if (strengths[cell.lane] != 0) total = total + directionAt(cell.*place) * (sign * strengths[cell.lane]);
    };
    if (place == &Cell::head) std::ranges::for_each(cells().first(world_.inputs()), add);
    std::ranges::for_each(hidden(), add);
  };
  if (operand.is(Kind::Axis))
    return addAll([axis = alongAxis(operand.index())](Vector /*point*/) { return axis; });
  if (!operand.is(Kind::ExternalProtein))
    return addAll([centre = centreOf(operand)](Vector point) { return (centre - point).unit(); });
  const Chemical& chemical = chemicals_[&substance(operand) - externals_.data()];
  addAll([&](Vector point) { return chemical.gradientAt(point); });
}

void Embryo::formIntents() {
  for (const Cell& cell : cells_) intents_[cell.lane] = {};
  for (const ir::EmbryoProgram::Drive& each : program_->drives) {
    const auto [op, operand, range] = each.command;
    const float* strengths = rows_[each.row];
    switch (info(op, ir::Model::Embryo).effect) {
      case ir::Effect::AimDivision: addPulls(each, &Intent::aim, &Cell::position); break;
      case ir::Effect::Move: addPulls(each, &Intent::move, &Cell::position); break;
      case ir::Effect::SteerAxon: addPulls(each, &Intent::steer, &Cell::head); break;
      case ir::Effect::Divide: addDivisions(each); break;
      case ir::Effect::TuneLearning: {
        float Intent::* change = operand == ir::kRateExponent ? &Intent::rateChange : &Intent::rangeChange;
        for (const Cell& cell : cells().subspan(world_.inputs()))
          intents_[cell.lane].*change += op == Op::ModUp ? strengths[cell.lane] : -strengths[cell.lane];
        break;
      }
      case ir::Effect::Die:
        for (const Cell& cell : hidden()) intents_[cell.lane].death = strengths[cell.lane];
        break;
      case ir::Effect::None:
      case ir::Effect::Produce:
      case ir::Effect::Absorb: break;  // The chemistry reads these rows itself.
      case ir::Effect::Give:
      case ir::Effect::Excite:
      case ir::Effect::Inhibit:
      case ir::Effect::Strengthen:
      case ir::Effect::Weaken:
      case ir::Effect::Relax:
      case ir::Effect::SwitchTransmitter:
      case ir::Effect::GrowDendrite:
      case ir::Effect::GrowAxon: throw std::logic_error("the embryo has no rule for " + spell(each.command));
    }
  }
}

void Embryo::addDivisions(const ir::EmbryoProgram::Drive& split) {
  for (const Cell& cell : hidden()) {
    Intent& intent = intents_[cell.lane];
    if (const float strength = rows_[split.row][cell.lane]; strength > intent.division)
      std::tie(intent.division, intent.daughter) = std::pair(strength, split.command.operand);
  }
}

void Embryo::changeChemistry() {
  for (size_t index = 0; index < internals_.size(); ++index) {
    for (const Cell& cell : cells_) {
      float& level = proteins_[index][cell.lane];
      level = std::clamp(
          level / 2 + drive(internals_[index].made, cell) - drive(internals_[index].absorbed, cell), 0.0F,
          1.0F);
    }
  }
  for (size_t index = 0; index < externals_.size(); ++index) {
    for (const Cell& cell : cells_) {
      const float made = drive(externals_[index].made, cell);
      const float absorbed = drive(externals_[index].absorbed, cell);
      if (made != 0 || absorbed != 0) chemicals_[index].change(cell.position, made, absorbed);
    }
  }
  static constexpr float kWidestExponent = 6;
  const auto shift = [](float& exponent, float change) {
    exponent = std::clamp(exponent + 0.1F * change, -kWidestExponent, kWidestExponent);
  };
  for (Cell& cell : cells_) {
    const Intent& intent = intents_[cell.lane];
    shift(cell.rateExponent, intent.rateChange);
    shift(cell.rangeExponent, intent.rangeChange);
    cell.head = clampedToBox(cell.head + intent.steer.shortenedToUnit());
  }
}

Network Embryo::network() const {
  const uint32_t inputs = world_.inputs();
  Network network(inputs, hidden().size(), world_.outputs());
  const float reach = world_.settings.dendriteDistance * world_.settings.dendriteDistance;
  for (uint32_t target = 0; target < network.targets(); ++target) {
    const Cell& cell = target < network.hidden ? hidden()[target] : cells_[inputs + target - network.hidden];
    network.rates[target] = 0.5F * powerOfTwo(cell.rateExponent);
    network.ranges[target] = 0.5F * powerOfTwo(cell.rangeExponent);
    for (uint32_t source = 0; source < network.sources(); ++source) {
      const Cell& sender = source < inputs ? cells_[source] : hidden()[source - inputs];
      network.link(source, target) =
          &sender != &cell && (sender.head - cell.position).squaredLength() <= reach;
    }
  }
  return network;
}

}  // namespace neurula::embryo
