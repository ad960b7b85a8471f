#include "runtime/lattice/death_and_movement.hpp"

#include <cmath>

namespace neurula {

DeathAndMovement::DeathAndMovement(const TissueContext& context, Cells& cells, Fields& fields,
                                   Synapses& synapses, Cones& cones)
    : context_(context),
      cells_(cells),
      fields_(fields),
      synapses_(synapses),
      cones_(cones),
      events_(context) {}

void DeathAndMovement::reset(const ir::Program& program, uint64_t seed) {
  program_ = &program;
  if (!context_.tissue().injuries.empty()) injuries_ = context_.tissue().injuriesFor(seed);
  toll_ = {};
  events_.reset({&program, program.fates});
  departures_.clear();
  movers_.clear();
}

bool DeathAndMovement::injure(const RngKey& rngKey) {
  const auto due = std::ranges::equal_range(injuries_, rngKey.step, {}, &Injury::step);
  if (!due.empty() && !toll_.firstRegrown) toll_.firstRegrown = cells_.size();
  for (uint32_t number = 0; const Injury& injury : due) {
    std::vector<CellId> victims;
    for (const CellId id : cells_.livingNeurons())
      if (injury.covers(program_->types[cells_[id].type].substrate,
                        context_.grid().position(cells_[id].site)))
        victims.push_back(id);
    Random(rngKey.seed, Random::Purpose::Injury, rngKey.step, number++).shuffle(victims);
    victims.resize(std::lround(injury.share * static_cast<double>(victims.size())));
    for (const CellId id : victims) remove(id);
    toll_.removed += victims.size();
  }
  if (departures_.empty()) return false;
  synapses_.removeSynapsesOfDeadCells();
  moveEmitters();
  return true;
}

bool DeathAndMovement::apply() {
  const std::span<const ChanceEvents::Event> events = events_.inOrder();
  for (const auto& [neuron, kind, occurrence] : events)
    if (program_->fates[kind].command.op == ir::Op::Die && cells_[neuron].isAlive()) remove(neuron);
  if (!departures_.empty()) synapses_.removeSynapsesOfDeadCells();
  for (const auto& [neuron, kind, occurrence] : events)
    if (cells_[neuron].isAlive()) moveUphill(neuron, program_->fates[kind].target);
  events_.clear();
  return !departures_.empty();
}

void DeathAndMovement::remove(CellId neuron) {
  departures_.push_back({cells_[neuron].site, cells_[neuron].type});
  cones_.removeNeuron(cells_[neuron].lane);
  cells_.remove(neuron);
}

void DeathAndMovement::moveUphill(CellId neuron, uint32_t field) {
  const Site home = cells_[neuron].site;
  Site best = home;
  for (const Site offset : context_.grid().neighbours()) {
    const Site site = home + offset;
    if (cells_.occupant(site) == kFree &&
        fields_.suppliedLevel(field, site) > fields_.suppliedLevel(field, best))
      best = site;
  }
  if (best == home) return;
  departures_.push_back({home, cells_[neuron].type});
  movers_.push_back(neuron);
  cells_.move(neuron, best);
}

void DeathAndMovement::moveEmitters() {
  for (const auto [site, type] : departures_) fields_.vacate(site, program_->types[type].field);
  for (const CellId neuron : movers_)
    if (const uint32_t field = program_->types[cells_[neuron].type].field; field != ir::Program::kAbsent)
      fields_.addEmitter(field, cells_[neuron].site);
  departures_.clear();
  movers_.clear();
}

}  // namespace neurula
