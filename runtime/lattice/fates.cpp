#include "runtime/lattice/fates.hpp"

#include <cmath>

namespace neurula {

Fates::Fates(const TissueContext& context, Cells& cells, Fields& fields, Synapses& synapses, Cones& cones)
    : context_(context),
      cells_(cells),
      fields_(fields),
      synapses_(synapses),
      cones_(cones),
      draws_(context) {}

void Fates::reset(const ir::Program& program) {
  program_ = &program;
  injured_ = 0;
  draws_.reset({&program, program.fates});
  departures_.clear();
  movers_.clear();
}

bool Fates::injure(const RngKey& rngKey) {
  const auto due = std::ranges::equal_range(context_.tissue().injuries, rngKey.step, {}, &Injury::step);
  for (uint32_t number = 0; const Injury& injury : due) {
    std::vector<CellId> victims;
    for (const CellId id : cells_.livingNeurons())
      if (injury.covers(program_->types[cells_[id].type].substrate,
                        context_.grid().position(cells_[id].site)))
        victims.push_back(id);
    Random(rngKey.seed, Random::Purpose::Injury, rngKey.step, number++).shuffle(victims);
    victims.resize(std::lround(injury.share * static_cast<double>(victims.size())));
    for (const CellId id : victims) remove(id);
    injured_ += victims.size();
  }
  if (departures_.empty()) return false;
  synapses_.dropThoseOfTheDead();
  moveEmitters();
  return true;
}

bool Fates::fulfil() {
  const std::span<const Draws::Event> events = draws_.inOrder();
  for (const auto& [neuron, kind, occurrence] : events)
    if (program_->fates[kind].command.op == ir::Op::Die && cells_[neuron].isAlive()) remove(neuron);
  if (!departures_.empty()) synapses_.dropThoseOfTheDead();
  for (const auto& [neuron, kind, occurrence] : events)
    if (cells_[neuron].isAlive()) climb(neuron, program_->fates[kind].target);
  draws_.clear();
  return !departures_.empty();
}

void Fates::remove(CellId neuron) {
  departures_.push_back({cells_[neuron].site, cells_[neuron].type});
  cones_.removeNeuron(cells_[neuron].lane);
  cells_.remove(neuron);
}

void Fates::climb(CellId neuron, uint32_t field) {
  const Site home = cells_[neuron].site;
  const Cells::Room room = cells_.roomAround(home);
  Site best = home;
  for (const Site site : std::span(room.sites).first(room.count))
    if (fields_.fedLevel(field, site) > fields_.fedLevel(field, best)) best = site;
  if (best == home) return;
  departures_.push_back({home, cells_[neuron].type});
  movers_.push_back(neuron);
  cells_.move(neuron, best);
}

void Fates::moveEmitters() {
  for (const auto [site, type] : departures_) fields_.vacate(site, program_->types[type].field);
  for (const CellId neuron : movers_)
    if (const uint32_t field = program_->types[cells_[neuron].type].field; field != ir::Program::kAbsent)
      fields_.addEmitter(field, cells_[neuron].site);
  departures_.clear();
  movers_.clear();
}

}  // namespace neurula
