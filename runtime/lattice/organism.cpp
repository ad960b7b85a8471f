#include "runtime/lattice/organism.hpp"

#include <fmt/format.h>

#include "support/assert.hpp"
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
      deathAndMovement_(*context_, cells_, fields_, synapses_, cones_),
      shortcuts_(*context_) {}

void Organism::startLife(const Program& program, const ir::Kernel& kernel, uint64_t seed,
                         GeneActivity* genes) {
  prepare(program, kernel, seed, genes, false);
  addNeuron(context_->grid().site(context_->founders().back().position), 0);
  startEmitting(cells_.firstNeuron());
  finishStart();
}

void Organism::finishStart() {
  startAge_ = age();
  nextAttempt_ = uint64_t{age()} + 1;
  if (isAdult()) becomeAdult();
}

void Organism::becomeAdult() {
  shortcuts_.noteAdulthood();
  cones_.dropAll();
  fields_.freezeTypeProteins();
}

void Organism::stopGrowingAtInjury() {
  if (injuries().empty() || isAdult()) return;
  const uint32_t step = injuries().front().step;
  adultAt_ = std::min(step, adultAt_.value_or(step));
  if (isAdult()) becomeAdult();
}

uint32_t Organism::neuronsRegrown() const {
  const CellId first = deathAndMovement_.toll().firstRegrown.value_or(cells_.size());
  return std::ranges::count_if(cells_.livingNeurons(), [&](CellId id) { return id >= first; });
}

void Organism::prepare(const Program& program, const ir::Kernel& kernel, uint64_t seed, GeneActivity* genes,
                       bool hasDead) {
  requireMemory(program, *context_);
  compiled_.reset();
  program_ = &program;
  kernel_ = &kernel;
  genes_ = genes;
  rngKey_ = {seed, 0};
  adultAt_ = context_->tissue().adultAt;

  const auto resetRows = [&](KernelRows& rows) {
    rows.reset(program.kernel, context_->grid().interior().size());
    for (const auto& [row, value] : constantsOf(context_->chemistry())) rows.fill(row, value);
  };
  resetRows(rows_);
  const bool isMortal = deathAndMovement_.canHappen(program);
  cells_.reset(program, rows_, isMortal || hasDead || context_->tissue().isSegmented());
  fields_.reset(program, cells_, rows_);
  synapses_.reset(program);
  using enum Cones::Assumption;
  cones_.reset(program, isMortal ? None : (genes != nullptr ? CellsStay : OnlySynapsesCount));
  // A death or a move can free a site between the draw for a birth and the birth.
  const ChanceEvents::Commands births{&program, program.births, program.fates.empty()};
  births_.reset(births);
  while (team_ != nullptr && shares_.size() < team_->size) shares_.push_back({{}, ChanceEvents(*context_)});
  for (Share& share : shares_) {
    resetRows(share.rows);
    share.births.reset(births);
  }
  deathAndMovement_.reset(program, seed);
  shortcuts_.reset(program, isMortal);
  lastWired_.reset();
}

// These are the phases of docs/model.md. The eighth, Score, is the caller's.
void Organism::step(std::span<const float> inputs, float reward) {
  if (compiled_) return stepCircuit(inputs, reward);
  injure();
  sense(inputs, reward);
  transmit();
  express();
  dieAndMove();
  const CellId firstDaughter = cells_.size();
  divide();
  emitAndDiffuse(firstDaughter);
  grow();
  ++rngKey_.step;
  if (age() == adultAt_) becomeAdult();
  if (age() == nextAttempt_) considerCompiling();
}

inline void Organism::injure() {
  if (!context_->tissue().injuries.empty() && deathAndMovement_.injure(rngKey_))
    shortcuts_.noteChangedCells();
}

inline void Organism::sense(std::span<const float> inputs, float reward) {
  NEURULA_ASSERT(inputs.size() == context_->tissue().sensors);
  bool changed = setSensors(inputs, reward);
  changed |= fields_.updateRows(cells_, rows_, shortcuts_.cellsChanged());
  if (changed) shortcuts_.noteChangedInputs();
}

// Here the cells send their signals and the actuators sum theirs. The neurons' sums wait for Express, which
// takes them a chunk at a time while they are in the cache.
inline void Organism::transmit() {
  if (shortcuts_.genesAtRest()) return;
  const size_t shares = countShares();
  if (shares == 1) return synapses_.broadcast(cells_, cells_.lanes());
  team_->forEach(shares,
                 [&](size_t index) { synapses_.broadcast(cells_, shareOf(cells_.lanes(), index, shares)); });
}

inline void Organism::express() {
  if (shortcuts_.genesAtRest()) {
    if (cells_.lanes().size() <= KernelRows::kChunkLanes) drawChances(cells_.lanes(), nullptr);
    return;
  }
  const size_t shares = countShares();
  if (shares == 1) return express(cells_.lanes(), nullptr);

  shortcuts_.noteSharedExpression();
  fields_.openDeposits();
  team_->forEach(shares, [&](size_t index) {
    Share& share = shares_[index];
    share.rows.bindLike(rows_);
    share.cones = cones_.openShare();
    express(shareOf(cells_.lanes(), index, shares), &share);
  });
  for (Share& share : std::span(shares_).first(shares)) {
    fields_.closeDeposits(share.deposits);
    births_.absorb(share.births);
    cones_.closeShare(share.cones);
  }
}

void Organism::express(Interval lanes, Share* share) {
  KernelRows& rows = share == nullptr ? rows_ : share->rows;
  for (uint32_t first = lanes.begin; first < lanes.end; first += KernelRows::kChunkLanes) {
    const Interval chunk{first, std::min(first + KernelRows::kChunkLanes, lanes.end)};
    rows.moveTo(chunk.begin);
    synapses_.transmit(rows, chunk);
    kernel_->run(rows.table(), chunk.size(), context_->chemistry().threshold);
    const bool learned = synapses_.learn(rows, chunk);
    fields_.deposit(cells_, rows, chunk, share == nullptr ? nullptr : &share->deposits);
    if (genes_ != nullptr) genes_->note(cells_, rows, chunk, rngKey_.step);
    if (share == nullptr) shortcuts_.noteExpression(cells_, rows, chunk, learned || genes_ != nullptr);
    drawChances(chunk, share);
  }
  // The rows hold the chances of only one chunk, so nothing can be drawn from them while several are at rest.
  if (share == nullptr && lanes.size() > KernelRows::kChunkLanes && mayChangeAtRest())
    shortcuts_.noteChangedInputs();
}

bool Organism::mayChangeAtRest() {
  return cones_.takeAnyWanted() || cones_.anyUnderWay() || shortcuts_.canDivide() || !program_->fates.empty();
}

inline void Organism::drawChances(Interval chunk, Share* share) {
  if (!shortcuts_.mayActByChance()) return;
  const KernelRows& rows = share == nullptr ? rows_ : share->rows;
  if (shortcuts_.canDivide()) (share == nullptr ? births_ : share->births).draw(cells_, rows, chunk, rngKey_);
  if (!program_->fates.empty()) deathAndMovement_.draw(rows, chunk, rngKey_);
  if (!cones_.anyIdle()) return;
  if (share != nullptr) return cones_.launch(share->cones, cells_, rows, chunk, rngKey_);
  cones_.launch(cells_, rows, chunk, rngKey_, chunk.end == cells_.lanes().end ? &fields_ : nullptr);
}

// Only spread cells are shared out. They never die or move, and their genes are never at rest.
inline size_t Organism::countShares() const {
  return team_ != nullptr && cells_.isSpread() && genes_ == nullptr ? team_->sharesOf(cells_.lanes()) : 1;
}

inline void Organism::dieAndMove() {
  if (deathAndMovement_.anyFired() && deathAndMovement_.apply()) shortcuts_.noteChangedCells();
}

inline void Organism::divide() {
  if (births_.empty()) return;
  for (const auto& [mother, kind, occurrence] : births_.inOrder()) {
    if (!cells_[mother].isAlive()) continue;
    const Program::Chance& command = program_->births[kind];
    const rules::Birth birth{mother, cells_[mother].site, RngKey::tagOf(command.command), occurrence};
    const Site site = rules::daughterSite(cells_.occupants(), context_->grid().neighbours(), rngKey_, birth);
    if (site == birth.home) continue;
    if (genes_ != nullptr) genes_->noteBirth(cells_.size(), mother, command, occurrence, rngKey_.step);
    addNeuron(site, command.target);
    cells_.endow(cells_.size() - 1, mother);
  }
  births_.clear();
  spreadIfCrowded();
}

// What the cells emit is a standing supply, which the fields add as they diffuse. Emit comes before death,
// movement and birth in the model, so those change the supply only afterwards.
inline void Organism::emitAndDiffuse(CellId firstDaughter) {
  fields_.diffuse();
  if (countShares() > 1) fields_.catchUp(*team_);
  if (shortcuts_.cellsChanged()) deathAndMovement_.moveEmitters();
  for (CellId id = firstDaughter; id < cells_.size(); ++id) startEmitting(id);
  if (!shortcuts_.noteDivision(cells_, firstDaughter)) return;
  for (const Program::NeuronType& type : program_->types)
    if (!type.bornLate && type.field != Program::kAbsent) fields_.seal(type.field);
}

inline void Organism::grow() {
  if (!cones_.anyUnderWay()) return;
  const uint64_t before = synapses_.size();
  cones_.grow(cells_, fields_, synapses_, !shortcuts_.canDivide(), countShares() > 1 ? team_ : nullptr);
  if (synapses_.size() == before) return;
  shortcuts_.noteChangedInputs();
  lastWired_ = rngKey_.step;
}

void Organism::addNeuron(Site site, uint32_t type) {
  const uint32_t lane = cells_.addNeuron(site, type).lane;
  cones_.addNeuron(lane, !cells_.isSpread(), program_->types[type].contexts);
  shortcuts_.noteChangedCells();
}

void Organism::startEmitting(CellId neuron) {
  const Cells::Cell& cell = cells_[neuron];
  if (const uint32_t field = program_->types[cell.type].field; field != Program::kAbsent)
    fields_.addEmitter(field, cell.site);
}

void Organism::spreadIfCrowded() {
  if (!cells_.shouldSpread()) return;
  cones_.spread({cells_.homes(), cells_.neurons()});
  cells_.spread();
  synapses_.spread();
}

}  // namespace neurula
