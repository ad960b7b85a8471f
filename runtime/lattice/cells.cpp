#include "runtime/lattice/cells.hpp"

#include "support/assert.hpp"
#include "support/text.hpp"

namespace neurula {

using ir::Program;

Cells::Cells(const TissueContext& context)
    : grid_(context.grid()), roles_(context.roles()), occupants_(grid_.extent(), kWall) {
  const Tissue& tissue = context.tissue();
  const uint32_t end = grid_.interior().end;
  sensorLanes_ = {end, end + firstNeuron() - tissue.actuators};
  actuatorLanes_ = {roundUpToBlock(sensorLanes_.end), roundUpToBlock(sensorLanes_.end) + tissue.actuators};
  integers_.reshape(kIntegerRows, end);

  for (uint32_t y = 0; y < tissue.size.height; ++y)
    std::fill_n(&occupants_[grid_.site({tissue.firstNeuronColumn(), y})], tissue.neuronColumns(), kFree);
  uint32_t sensorLane = sensorLanes_.begin;
  uint32_t actuatorLane = actuatorLanes_.begin;
  for (CellId id = 0; id < firstNeuron(); ++id) {
    cells_.push_back(
        {grid_.site(context.founders()[id].position), roles_.isActuator(id) ? actuatorLane++ : sensorLane++});
    occupants_[cells_.back().site] = id;
  }
}

void Cells::reset(const Program& program, KernelRows& rows, bool staysPacked) {
  for (const Cell& cell : std::span(cells_).subspan(firstNeuron()))
    if (cell.isAlive()) occupants_[cell.site] = kFree;
  cells_.resize(firstNeuron());
  // Gathering one neuron's levels costs about as much as running the kernel over five sites.
  spreadAbove_ = grid_.interior().size() / (staysPacked ? 1 : 5);
  lanes_ = {};
  freeLanes_.clear();
  neurons_ = 0;
  spread_ = false;

  const auto tested =
      std::ranges::count_if(program.types, [](const auto& type) { return type.membership != ir::kNoRow; });
  const auto given =
      std::ranges::count_if(program.proteins, [](const auto& protein) { return protein.gift != ir::kNoRow; });
  changingRows_ = Program::kNeuronRow + 1 + program.proteins.size();
  state_.reshape(changingRows_ + given + tested, actuatorLanes_.end);
  size_t used = 0;
  const auto bind = [&](ir::Row row) {
    rows.bind(row, state_[used]);
    return state_[used++];
  };
  for (const ir::Row row : {Program::kActivationRow, Program::kTransmitterRow, Program::kNeuronRow})
    bind(row);
  for (const Program::Protein& protein : program.proteins) bind(protein.level);
  gifts_.clear();
  for (uint32_t index = 0; index < program.proteins.size(); ++index)
    if (const ir::Row gift = program.proteins[index].gift; gift != ir::kNoRow)
      gifts_.push_back({bind(gift), protein(index)});
  memberships_.clear();
  for (const Program::NeuronType& type : program.types)
    memberships_.push_back(type.membership == ir::kNoRow ? nullptr : bind(type.membership));
  std::fill(activation() + sensorLanes_.begin, activation() + roundUpToBlock(actuatorLanes_.end), 0.0F);
}

uint32_t Cells::takeLane(Site site) {
  if (!freeLanes_.empty()) {
    const uint32_t lane = freeLanes_.back();
    freeLanes_.pop_back();
    return lane;
  }
  const uint32_t lane = spread_ ? site : lanes_.end;
  if (!spread_ && lane % ir::kBlockLanes == 0) {
    state_.clearBlock(lane);
    integers_.clearBlock(lane);
  }
  lanes_.include({roundDownToBlock(lane), lane + 1});
  return lane;
}

const Cells::Cell& Cells::addNeuron(Site site, uint32_t type) {
  const CellId id = size();
  if (id >= kMostBorn)
    throw Error(fmt::format("the organism passed the limit of {}", counted(kMostBorn, "birth")));
  const uint32_t lane = takeLane(site);
  for (size_t row = 0; row < changingRows_; ++row)
    state_[row][lane] = 0;  // The kernel ran here while it was empty.
  state_[Program::kNeuronRow][lane] = 1;
  if (float* membership = memberships_[type]) membership[lane] = 1;
  integers_[kIdRow][lane] = id;
  ++neurons_;
  cells_.push_back({site, lane, type});
  occupy(id, site);
  return cells_.back();
}

void Cells::remove(CellId neuron) {
  vacate(neuron);
  const Cell& cell = cells_[neuron];
  state_[Program::kNeuronRow][cell.lane] = 0;
  if (float* membership = memberships_[cell.type]) membership[cell.lane] = 0;
  freeLanes_.push_back(cell.lane);
  --neurons_;
}

void Cells::move(CellId neuron, Site site) {
  vacate(neuron);
  occupy(neuron, site);
}

inline void Cells::occupy(CellId neuron, Site site) {
  NEURULA_ASSERT(occupants_[site] == kFree);
  int32_t* room = integers_[kRoomRow];
  int32_t free = 0;
  for (const Site offset : grid_.neighbours()) {
    const CellId neighbour = occupants_[site + offset];
    free += neighbour == kFree ? 1 : 0;
    if (roles_.isNeuron(neighbour)) --room[cells_[neighbour].lane];
  }
  Cell& cell = cells_[neuron];
  room[cell.lane] = free;
  integers_[kHomeRow][cell.lane] = cell.site = site;
  occupants_[site] = neuron;
}

void Cells::vacate(CellId neuron) {
  NEURULA_ASSERT(!spread_ && roles_.isNeuron(neuron) && cells_[neuron].isAlive());
  int32_t* room = integers_[kRoomRow];
  Cell& cell = cells_[neuron];
  for (const Site offset : grid_.neighbours()) {
    const CellId neighbour = occupants_[cell.site + offset];
    if (roles_.isNeuron(neighbour)) ++room[cells_[neighbour].lane];
  }
  room[cell.lane] = 0;
  occupants_[cell.site] = kFree;
  integers_[kHomeRow][cell.lane] = cell.site = 0;
}

std::vector<CellId> Cells::livingNeurons() const {
  if (size() - firstNeuron() == static_cast<CellId>(neurons_)) {
    const auto everBorn = std::views::iota(firstNeuron(), size());
    return {everBorn.begin(), everBorn.end()};
  }
  std::vector<CellId> living;
  living.reserve(neurons_);
  for (uint32_t lane = lanes_.begin; lane < lanes_.end; ++lane)
    if (isNeuron()[lane] != 0) living.push_back(ids()[lane]);
  std::ranges::sort(living);
  return living;
}

void Cells::spread() {
  NEURULA_ASSERT(!spread_ && neurons_ == lanes_.end);
  const std::vector<Site> destinations(homes(), homes() + neurons());
  state_.scatter(destinations, grid_.interior().end);
  integers_.scatter(destinations, grid_.interior().end);
  for (CellId id = firstNeuron(); id < size(); ++id) cells_[id].lane = cells_[id].site;
  const auto [lowest, highest] = std::ranges::minmax(destinations);
  lanes_ = {roundDownToBlock(lowest), static_cast<uint32_t>(highest + 1)};
  spread_ = true;
}

}  // namespace neurula
