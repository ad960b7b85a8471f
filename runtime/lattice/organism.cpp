#include "runtime/lattice/organism.hpp"

#include <fmt/format.h>

#include <utility>

#include "runtime/lattice/division.hpp"
#include "support/memory.hpp"

namespace neurula {
namespace {

using ir::Program;

void requireMemory(const Program& program, const TissueContext& context) {
  constexpr uint64_t kAlwaysAvailable = uint64_t{64} << 20;
  constexpr uint64_t kArraysOfEveryOrganism = 10;
  const uint64_t arrays = kArraysOfEveryOrganism + 3 * program.fields.size() + 2 * program.cones.size() +
                          program.proteins.size() + program.types.size() + program.transmitters.size();
  const uint64_t needed = arrays * context.grid().extent() * sizeof(float);
  if (needed <= kAlwaysAvailable) return;

  const uint64_t available = availableMemory();
  if (needed <= available) return;
  const Size size = context.tissue().size;
  throw Error(
      fmt::format("this genome needs {} MiB in a tissue of {}x{}, and there are only {} MiB of memory",
                  needed >> 20, size.width, size.height, available >> 20),
      "use a smaller tissue, or fewer substrates");
}

}  // namespace

Organism::Organism(std::shared_ptr<const TissueContext> context)
    : context_(std::move(context)),
      cells_(*context_),
      fields_(*context_),
      synapses_(*context_, cells_),
      cones_(*context_),
      births_(*context_),
      fates_(*context_, cells_, fields_, synapses_, cones_),
      activity_(*context_) {}

void Organism::startLife(const Program& program, const ir::Kernel& kernel, uint64_t seed,
                         GeneActivity* genes) {
  prepare(program, kernel, seed, genes, false);
  cells_.addNeuron(context_->grid().site(context_->founders().back().position), 0);
  welcome(cells_.firstNeuron());
}

void Organism::prepare(const Program& program, const ir::Kernel& kernel, uint64_t seed, GeneActivity* genes,
                       bool hasDead) {
  requireMemory(program, *context_);
  program_ = &program;
  kernel_ = &kernel;
  genes_ = genes;
  rngKey_ = {seed, 0};

  const auto resetRows = [&](KernelRows& rows) {
    rows.reset(program.kernel, context_->grid().interior().size());
    for (const auto& [row, value] : constantsOf(context_->chemistry())) rows.fill(row, value);
  };
  resetRows(rows_);
  isMortal_ = fates_.threaten(program);
  cells_.reset(program, rows_, isMortal_ || hasDead);
  fields_.reset(program, cells_, rows_);
  synapses_.reset(program);
  cones_.reset(program, !isMortal_ && genes == nullptr);
  const Draws::Commands births{&program, program.births,
                               program.fates.empty()};  // Others make room before a birth.
  births_.reset(births);
  while (team_ != nullptr && shares_.size() < team_->size) shares_.push_back({{}, Draws(*context_)});
  for (Share& share : shares_) {
    resetRows(share.rows);
    share.births.reset(births);
  }
  fates_.reset(program);
  activity_.reset(program);
  earlyBirthsOver_ = false;
  canDivide_ = !program.births.empty();
  cellsChanged_ = true;
  lastWired_.reset();
}

// A daughter emits from the step after her birth, so dividing after diffusion gives what the model's order
// does.
void Organism::step(std::span<const float> inputs, float reward) {
  sense(inputs, reward);
  if (isMortal_ && fates_.injure(rngKey_)) cellsChanged_ = true;
  const Team* team = teamForStep();
  const bool cellsChanged = std::exchange(cellsChanged_, false);
  if (fields_.expose(cells_, rows_, cellsChanged) || cellsChanged || !atRest_) {
    team == nullptr ? express() : expressTogether(*team);
    atRest_ &= !cellsChanged;  // A newborn's state has nothing to be compared with.
  } else if (chancesTaken_) {
    takeChances(cells_.lanes());
  }
  if (fates_.pending()) cellsChanged_ = fates_.fulfil();
  fields_.diffuse();
  if (team != nullptr) fields_.catchUp(*team);
  if (cellsChanged_) fates_.moveEmitters();
  if (!births_.empty() || !earlyBirthsOver_) divide();
  if (cones_.anyUnderWay()) {
    const uint64_t before = synapses_.size();
    cones_.grow(cells_, fields_, synapses_, !canDivide_, team);
    if (synapses_.size() != before) {
      atRest_ = false;
      lastWired_ = rngKey_.step;
    }
  }
  ++rngKey_.step;
}

void Organism::sense(std::span<const float> inputs, float reward) {
  float* sensor = cells_.activation() + cells_.sensorLanes().begin;
  const auto set = [&](float input) { atRest_ &= std::exchange(*sensor++, input) == input; };
  for (const float input : inputs) set(input);
  if (context_->chemistry().rewardSensor) set(reward);
}

inline bool Organism::think(KernelRows& rows, Interval chunk) {
  rows.moveTo(chunk.begin);
  synapses_.transmit(rows, chunk);
  kernel_->run(rows.table(), chunk.size(), context_->chemistry().threshold);
  return synapses_.learn(rows, chunk);
}

void Organism::express() {
  const Interval lanes = cells_.lanes();
  synapses_.broadcast(cells_, lanes);
  for (uint32_t first = lanes.begin; first < lanes.end; first += KernelRows::kChunkLanes) {
    const Interval chunk{first, std::min(first + KernelRows::kChunkLanes, lanes.end)};
    const bool learned = think(rows_, chunk);
    if (genes_ != nullptr) genes_->note(cells_, rows_, chunk, rngKey_.step);
    fields_.deposit(cells_, rows_, chunk);
    const Activity::Findings findings = activity_.inspect(cells_, rows_);
    atRest_ = !findings.stateChanged && !learned && genes_ == nullptr;
    chancesTaken_ = findings.chancesTaken;
    if (chancesTaken_) takeChances(chunk);
  }
}

// Spread cells never die or move, and are never at rest.
inline const Team* Organism::teamForStep() const {
  return team_ != nullptr && cells_.isSpread() && genes_ == nullptr && team_->sharesOf(cells_.lanes()) > 1
             ? team_
             : nullptr;
}

void Organism::expressTogether(const Team& team) {
  const std::span<Share> shares = std::span(shares_).first(team.sharesOf(cells_.lanes()));
  const auto lanesOf = [&](size_t index) { return shareOf(cells_.lanes(), index, shares.size()); };
  team.forEach(shares.size(), [&](size_t index) { synapses_.broadcast(cells_, lanesOf(index)); });
  fields_.openDeposits();
  team.forEach(shares.size(), [&](size_t index) {
    auto& [rows, births, deposits, cones] = shares[index];
    rows.bindLike(rows_);
    cones = cones_.openShare();
    const Interval lanes = lanesOf(index);
    for (uint32_t first = lanes.begin; first < lanes.end; first += KernelRows::kChunkLanes) {
      const Interval chunk{first, std::min(first + KernelRows::kChunkLanes, lanes.end)};
      think(rows, chunk);
      fields_.deposit(rows, chunk, deposits);
      if (canDivide_) births.draw(cells_, rows, chunk, rngKey_);
      cones_.launch(cones, cells_, rows, chunk, rngKey_);
    }
  });
  for (Share& share : shares) {
    fields_.closeDeposits(share.deposits);
    births_.absorb(share.births);
    cones_.closeShare(share.cones);
  }
  atRest_ = false;
}

void Organism::takeChances(Interval chunk) {
  if (canDivide_) births_.draw(cells_, rows_, chunk, rngKey_);
  if (!program_->fates.empty()) fates_.draw(rows_, chunk, rngKey_);
  if (cones_.anyIdle())
    cones_.launch(cells_, rows_, chunk, rngKey_, chunk.end == cells_.lanes().end ? &fields_ : nullptr);
}

void Organism::divide() {
  const CellId firstDaughter = cells_.size();
  deliver(births_, *program_, rngKey_, cells_, genes_);
  bool earlyBirth = false;
  for (CellId id = firstDaughter; id < cells_.size(); ++id) {
    welcome(id);
    earlyBirth |= !program_->types[cells_[id].type].bornLate;
  }
  canDivide_ &= cells_.anyRoom() || isMortal_;

  if (!earlyBirth && !std::exchange(earlyBirthsOver_, true)) {
    for (const Program::NeuronType& type : program_->types)
      if (!type.bornLate && type.field != Program::kAbsent) fields_.seal(type.field);
    canDivide_ &= std::ranges::any_of(program_->types, &Program::NeuronType::bornLate);
  }
  spreadIfCrowded();
}

void Organism::spreadIfCrowded() {
  if (!cells_.shouldSpread()) return;
  cones_.spread({cells_.homes(), cells_.neurons()});
  cells_.spread();
  synapses_.spread();
}

void Organism::welcome(CellId neuron) {
  const Cells::Cell& cell = cells_[neuron];
  const Program::NeuronType& type = program_->types[cell.type];
  cones_.addNeuron(cell.lane, !cells_.isSpread(), type.contexts);
  if (type.field != Program::kAbsent) fields_.addEmitter(type.field, cell.site);
  cellsChanged_ = true;
}

}  // namespace neurula
