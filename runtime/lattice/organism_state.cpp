// Copies an organism's arrays into an `OrganismState`, and back.
#include "runtime/lattice/organism.hpp"
#include "support/assert.hpp"

namespace neurula {
namespace {

using ir::Program;

/// Nothing where the program has no use for the substrate.
template <class Entry>
std::optional<uint32_t> indexIn(const std::vector<Entry>& list, ir::Operand substrate) {
  const auto found = std::ranges::find(list, substrate, &Entry::substrate);
  return found == list.end() ? std::nullopt : std::optional<uint32_t>(found - list.begin());
}

}  // namespace

ir::Operand Organism::typeOf(CellId id) const {
  return id < cells_.firstNeuron() ? context_->founders()[id].type
                                   : program_->types[cells_[id].type].substrate;
}

Snapshot Organism::snapshot() const {
  takeVariablesFromCircuit();
  Snapshot snapshot{.synapses = synapses_.list()};
  snapshot.cells.reserve(cells_.firstNeuron() + cells_.neurons());
  const auto add = [&](CellId id) {
    snapshot.cells.push_back(
        {id, context_->grid().position(cells_[id].site), typeOf(id), cells_.activation()[cells_[id].lane]});
  };
  for (CellId id = 0; id < cells_.firstNeuron(); ++id) add(id);
  std::ranges::for_each(cells_.livingNeurons(), add);
  return snapshot;
}

OrganismState Organism::state() {
  takeFieldsFromCircuit();
  OrganismState state{.steps = rngKey_.step, .nextId = cells_.size(), .snapshot = snapshot()};
  const auto byCell = [&](const float* lanes) {
    std::vector<float> values;
    for (const Snapshot::Cell& cell : state.snapshot.cells)
      values.push_back(cell.id < cells_.firstNeuron() ? 0 : lanes[cells_[cell.id].lane]);
    return values;
  };
  for (const float number : byCell(cells_.transmitter()))
    state.transmitters.push_back(program_->transmitters[static_cast<size_t>(number)].substrate);
  for (uint32_t index = 0; index < program_->proteins.size(); ++index)
    state.proteins.push_back({program_->proteins[index].substrate, byCell(cells_.protein(index))});

  for (uint32_t index = 0; index < program_->transmitters.size(); ++index) {
    if (program_->transmitters[index].change == ir::kNoRow) continue;
    OrganismState::Levels& weights = state.weights.emplace_back(program_->transmitters[index].substrate);
    for (const Synapses::Synapse& synapse : state.snapshot.synapses) {
      const float* weight = synapses_.weight(synapse.from, synapse.to, index);
      weights.values.push_back(weight == nullptr ? 1 : *weight);
    }
  }

  const Grid& grid = context_->grid();
  const Size size = context_->tissue().size;
  for (uint32_t index = 0; index < program_->fields.size(); ++index) {
    if (program_->fields[index].substrate == ir::kBodyAxis) continue;
    std::vector<float>& values = state.fields.emplace_back(program_->fields[index].substrate).values;
    for (uint32_t y = 0; y < size.height; ++y) {
      const float* row = fields_.levels(index) + grid.site({0, y});
      values.insert(values.end(), row, row + size.width);
    }
  }

  for (uint32_t kind = 0; kind < program_->cones.size() && !isAdult(); ++kind)
    for (const Snapshot::Cell& cell : state.snapshot.cells | std::views::drop(cells_.firstNeuron()))
      if (const std::optional<Site> site = cones_.position(kind, cells_[cell.id].lane))
        state.cones.push_back({cell.id, program_->cones[kind].command, grid.position(*site),
                               cones_.moves(kind, cells_[cell.id].lane)});
  return state;
}

void Organism::restore(const Program& program, const ir::Kernel& kernel, uint64_t seed,
                       const OrganismState& state, GeneActivity* genes) {
  prepare(program, kernel, seed, genes, state.nextId != std::ssize(state.snapshot.cells));
  rngKey_.step = state.steps;
  const Grid& grid = context_->grid();
  for (const auto& [substrate, values] : state.fields)
    if (const auto index = indexIn(program.fields, substrate); index && std::ranges::max(values) > 0)
      fields_.setLevels(*index, values);
  restoreCells(state);

  for (const Synapses::Synapse& synapse : state.snapshot.synapses)
    synapses_.connect({synapse.from, synapse.to});
  for (const auto& [transmitter, values] : state.weights) {
    const std::optional<uint32_t> index = indexIn(program.transmitters, transmitter);
    for (size_t i = 0; index && i < values.size(); ++i) {
      const Synapses::Synapse& synapse = state.snapshot.synapses[i];
      if (float* weight = synapses_.weight(synapse.from, synapse.to, *index)) *weight = values[i];
    }
  }
  for (const auto& [owner, command, position, moves] : state.cones)
    if (const auto kind = std::ranges::find(program.cones, command, &Program::Chance::command);
        kind != program.cones.end())
      cones_.place(kind - program.cones.begin(), cells_[owner].lane, grid.site(position), moves);
  finishStart();
}

void Organism::rewind(const OrganismState& state) {
  NEURULA_ASSERT(isAdult());
  const auto [seed, step] = rngKey_;
  const std::optional<uint32_t> lastWired = lastWired_;
  const DeathAndMovement::Toll toll = deathAndMovement_.toll();
  restore(*program_, *kernel_, seed, state, genes_);
  rngKey_.step = step;
  lastWired_ = lastWired;
  deathAndMovement_.setToll(toll);
  finishStart();
}

void Organism::restoreCells(const OrganismState& state) {
  const std::vector<Snapshot::Cell>& cells = state.snapshot.cells;
  for (size_t i = 0; i < cells.size(); ++i) {
    const auto& [id, position, type, activation] = cells[i];
    if (id >= cells_.firstNeuron()) {
      const std::optional<uint32_t> typeIndex = indexIn(program_->types, type);
      if (!typeIndex)
        throw Error(fmt::format("this genome cannot give birth to a cell of type `{}`", spell(type)));
      cells_.skipIdsTo(id);
      addNeuron(context_->grid().site(position), *typeIndex);
      startEmitting(id);
      const uint32_t lane = cells_[id].lane;
      cells_.transmitter()[lane] =
          static_cast<float>(indexIn(program_->transmitters, state.transmitters[i]).value_or(0));
      for (const auto& [protein, values] : state.proteins)
        if (const auto index = indexIn(program_->proteins, protein)) cells_.protein(*index)[lane] = values[i];
      spreadIfCrowded();
    }
    cells_.activation()[cells_[id].lane] = activation;
  }
  cells_.skipIdsTo(state.nextId);
}

}  // namespace neurula
