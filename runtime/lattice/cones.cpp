#include "runtime/lattice/cones.hpp"

#include <utility>

#include "runtime/simd/targets.hpp"
#include "support/assert.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/cones.cpp"
#include <hwy/foreach_target.h>

#include "runtime/lattice/chance-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

/// Draws for the `undecided` lanes of the vector at `offset` in a chunk, and returns those that do not fire.
HWY_INLINE Mask rollCones(const Cones::Kind& kind, const CellId* ids, const KernelRows& rows, size_t offset,
                          Mask undecided, const RngKey& rngKey) {
  if (kind.peers.empty()) {
    rollOccurrences(rngKey, kind.tag, ids, kind.occurrences, rows.table(), offset, undecided,
                    [&](Mask fired, Ints /*numbers*/) { return undecided = hn::AndNot(fired, undecided); });
    return undecided;
  }
  Ints numbers = splat(0);
  for (const ir::Program::Peer& peer : kind.peers) {
    const Floats chances = load(rows[peer.chance] + offset);
    if (peer.range == kind.range() && any(hn::And(undecided, positive(chances))))
      undecided = hn::AndNot(hn::Lt(rollUnits(rngKey, load(ids), kind.tag, numbers), chances), undecided);
    numbers = choose(positive(chances), hn::Add(numbers, splat(1)), numbers);
  }
  return undecided;
}

/// Starts the cones of one kind that fire in a chunk, and returns how many those are.
HWY_INLINE uint32_t launchInPlace(Cones::Kind& kind, const Cells& cells, const KernelRows& rows,
                                  Interval chunk, const RngKey& rngKey) {
  uint32_t launched = 0;
  for (size_t i = 0; i < chunk.size(); i += kLanes) {
    Floats highest = hn::Zero(kFloats);
    for (const ir::Row row : kind.occurrences) highest = hn::Max(highest, load(rows[row] + i));
    if (!any(positive(highest))) continue;
    const size_t lane = chunk.begin + i;
    const Ints positions = load(kind.positions + lane);
    const Mask wanted = hn::And(equal(positions, splat(Cones::kIdle)), positive(highest));
    if (!any(wanted)) continue;
    kind.isWanted = true;

    Mask undecided = hn::And(wanted, hn::Lt(highest, splat(1.0F)));
    if (any(undecided)) undecided = rollCones(kind, cells.ids() + lane, rows, i, undecided, rngKey);
    const Mask fired = hn::AndNot(undecided, wanted);
    store(choose(fired, load(cells.homes() + lane), positions), kind.positions + lane);
    launched += count(fired);
  }
  return launched;
}

/// The same for a large chunk, where a draw for a vector would serve only a few of its lanes. The neurons
/// that need one draw are first packed side by side. Any vector with a neuron that may need more goes the
/// other way.
HWY_INLINE uint32_t launchPacked(const Cones::Kind& kind, const Cells& cells, const KernelRows& rows,
                                 Interval chunk, const RngKey& rngKey) {
  constexpr size_t kRoom = KernelRows::kChunkLanes + kLanes;
  HWY_ALIGN std::array<int32_t, kRoom> lanes, ids;
  HWY_ALIGN std::array<float, kRoom> chances;
  Site* allPositions = kind.positions;
  const Site* homes = cells.homes();
  const CellId* allIds = cells.ids();
  const float* firstChances = rows[kind.occurrences.front()];
  const Ints laneNumbers = hn::Iota(kInts, 0);
  const bool isWholeChunk = chunk.size() == KernelRows::kChunkLanes;
  size_t packed = 0;
  uint32_t launched = 0;
  for (uint32_t i = 0, lane = chunk.begin; lane < chunk.end; i += kLanes, lane += kLanes) {
    const Ints positions = load(allPositions + lane);
    if (isWholeChunk) __builtin_prefetch(allPositions + lane + KernelRows::kChunkLanes);
    Floats highest = load(firstChances + i);
    Floats secondHighest = hn::Zero(kFloats);
    for (const ir::Row row : kind.occurrences.subspan(1)) {
      secondHighest = hn::Max(secondHighest, hn::Min(highest, load(rows[row] + i)));
      highest = hn::Max(highest, load(rows[row] + i));
    }
    const Mask wanted = hn::And(equal(positions, splat(Cones::kIdle)), positive(highest));
    Mask undecided = hn::And(wanted, hn::Lt(highest, splat(1.0F)));
    if (any(hn::And(undecided, positive(secondHighest)))) {
      undecided = rollCones(kind, allIds + lane, rows, i, undecided, rngKey);
    } else {
      const Packer pack(undecided);
      hn::StoreU(pack(hn::Add(laneNumbers, splat(static_cast<int32_t>(lane)))), kInts, &lanes[packed]);
      hn::StoreU(pack(load(allIds + lane)), kInts, &ids[packed]);
      hn::StoreU(hn::BitCast(kFloats, pack(hn::BitCast(kInts, highest))), kFloats, &chances[packed]);
      packed += count(undecided);
    }
    const Mask fired = hn::AndNot(undecided, wanted);
    store(choose(fired, load(homes + lane), positions), allPositions + lane);
    launched += count(fired);
  }

  hn::StoreU(hn::Zero(kFloats), kFloats, &chances[packed]);
  size_t fired = 0;
  for (size_t i = 0; i < packed; i += kLanes) {
    const Mask fires = hn::Lt(rollUnits(rngKey, load(&ids[i]), kind.tag, splat(0)), load(&chances[i]));
    hn::StoreU(Packer(fires)(load(&lanes[i])), kInts, &lanes[fired]);
    fired += count(fires);
  }
  for (const int32_t lane : std::span(lanes).first(fired)) allPositions[lane] = homes[lane];
  return launched + fired;
}

/// Whether any occurrence has a chance that is neither 0 nor 1 in a lane of the chunk.
HWY_INLINE bool isAnyInDoubt(const Cones::Kind& kind, const KernelRows& rows, Interval chunk) {
  for (const ir::Row row : kind.occurrences) {
    for (size_t i = 0; i < chunk.size(); i += kLanes) {
      const Floats chance = load(rows[row] + i);
      if (any(hn::And(positive(chance), hn::Lt(chance, splat(1.0F))))) return true;
    }
  }
  return false;
}

uint64_t launchCones(std::span<Cones::Kind> kinds, const Cells& cells, const KernelRows& rows, Interval chunk,
                     const RngKey& rngKey, const Fields* fields) {
  constexpr uint32_t kFewestLanesToPack = 4 * ir::kBlockLanes;
  if (chunk.size() == KernelRows::kChunkLanes) {
    KernelRows::fetchChunk(cells.ids() + chunk.end);
    KernelRows::fetchChunk(cells.homes() + chunk.end);
  }
  uint64_t total = 0;
  for (Cones::Kind& kind : kinds) {
    if (kind.unspent == kind.underWay || (fields != nullptr && fields->isEmpty(kind.chance->target)))
      continue;
    const bool packs =
        chunk.size() >= kFewestLanesToPack && kind.peers.empty() && isAnyInDoubt(kind, rows, chunk);
    kind.isWanted |= packs;
    const uint32_t launched = packs ? launchPacked(kind, cells, rows, chunk, rngKey)
                                    : launchInPlace(kind, cells, rows, chunk, rngKey);
    if (launched > 0) kind.lanes.include(chunk);
    kind.underWay += launched;
    total += launched;
  }
  return total;
}

/// Counts a move for the cones of a vector that have `moved`, and returns those that have so reached their
/// range.
HWY_INLINE Mask countMoves(const Cones::Kind& kind, uint32_t lane, Mask moved) {
  const Ints moves = hn::Add(load(kind.moves + lane), splat(1));
  const Mask arrived = hn::And(moved, equal(moves, splat(kind.range())));
  store(choose(hn::AndNot(arrived, moved), moves, splat(0)), kind.moves + lane);
  return arrived;
}

template <bool hasRange>
HWY_INLINE void advanceKind(Cones::Kind& kind, const Cells& cells, const Site* uphill, Site solePeak,
                            std::vector<Cones::Arrival>& arrivals) {
  constexpr size_t kFetchAhead = 1024;
  const Ints idle = splat(Cones::kIdle);
  Site* allPositions = kind.positions;
  uint32_t endings = 0;
  uint32_t spent = 0;
  const Site* homes = cells.homes();
  const Site* lastMet = kind.lastMet;
  const Site* ends = kind.ends;
  for (uint32_t lane = kind.lanes.begin, end = kind.lanes.end; lane < end; lane += kLanes) {
    const Ints positions = load(allPositions + lane);
    const Mask growing = greater(positions, idle);
    if (!any(growing)) continue;
    if (lane + kFetchAhead < end) {
      for (const Site* array : {uphill, lastMet, homes, static_cast<const Site*>(allPositions)})
        __builtin_prefetch(array + lane + kFetchAhead);
    }
    const Ints next = hn::GatherIndex(kInts, uphill, positions);
    const Mask stalled = hn::And(growing, equal(next, positions));
    const Mask arrived = hasRange ? countMoves(kind, lane, hn::AndNot(stalled, growing)) : stalled;
    const Mask ended = hn::Or(stalled, arrived);

    const Mask known = hn::Or(equal(next, load(homes + lane)), equal(next, load(lastMet + lane)));
    forEachLane(hn::AndNot(known, arrived),
                [&](uint32_t i) { arrivals.push_back({lane + i, uphill[allPositions[lane + i]]}); });

    const Ints finalEnds = ends == nullptr ? splat(solePeak) : load(ends + lane);
    Mask done = hn::And(arrived, equal(next, finalEnds));
    if (hasRange) done = hn::Or(done, hn::And(ended, equal(finalEnds, splat(Cones::kSpent))));
    const Ints resting = choose(done, splat(Cones::kSpent), idle);
    store(choose(growing, choose(ended, resting, next), positions), allPositions + lane);
    endings += count(ended);
    spent += count(done);
  }
  kind.underWay -= endings;
  kind.unspent -= spent;
  if (kind.underWay == 0) kind.lanes = {};
}

void advanceCones(Cones::Kind& kind, const Cells& cells, const Site* uphill, Site solePeak,
                  std::vector<Cones::Arrival>& arrivals) {
  if (kind.range() == 0) return advanceKind<false>(kind, cells, uphill, solePeak, arrivals);
  advanceKind<true>(kind, cells, uphill, Fields::kNoPeak, arrivals);
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {

Cones::Cones(const TissueContext& context)
    : interior_(context.grid().interior()),
      launch_(NEURULA_SIMD_SELECT(context.simdLevel(), launchCones)),
      advance_(NEURULA_SIMD_SELECT(context.simdLevel(), advanceCones)) {}

void Cones::reset(const ir::Program& program, Assumption assumption) {
  assumption_ = assumption;
  clearedLanes_ = 0;
  const auto ranged =
      std::ranges::count_if(program.cones, [](const auto& cone) { return cone.command.range != 0; });
  table_.reshape(2 * program.cones.size() + ranged, interior_.end);
  kinds_.clear();
  unspent_ = underWay_ = 0;
  size_t row = 0;
  for (const ir::Program::Chance& chance : program.cones) {
    kinds_.push_back({&chance, program.occurrencesOf(chance), program.peersOf(chance),
                      RngKey::tagOf(chance.command), table_[row], table_[row + 1], nullptr});
    row += 2;
    if (chance.command.range != 0) kinds_.back().moves = table_[row++];
  }
}

void Cones::addNeuron(uint32_t lane, bool packed, ir::Contexts contexts) {
  if (packed && lane == clearedLanes_) {
    table_.clearBlock(lane);
    clearedLanes_ += ir::kBlockLanes;
  }
  for (Kind& kind : kinds_) {
    if ((kind.chance->expressedIn & contexts) == 0) continue;
    kind.positions[lane] = kIdle;
    ++kind.unspent;
    ++unspent_;
  }
}

void Cones::removeNeuron(uint32_t lane) {
  for (Kind& kind : kinds_) {
    const Site position = std::exchange(kind.positions[lane], kSpent);
    if (position == kSpent) continue;
    --kind.unspent;
    --unspent_;
    if (position == kIdle) continue;
    if (kind.moves != nullptr) kind.moves[lane] = 0;
    --kind.underWay;
    --underWay_;
  }
}

void Cones::dropAll() {
  kinds_.clear();
  unspent_ = underWay_ = 0;
}

std::optional<Site> Cones::position(uint32_t kind, uint32_t lane) const {
  const Site site = kinds_[kind].positions[lane];
  return site > kIdle ? std::optional(site) : std::nullopt;
}

bool Cones::takeAnyWanted() {
  bool anyWanted = false;
  for (Kind& kind : kinds_) anyWanted |= std::exchange(kind.isWanted, false);
  return anyWanted;
}

Site Cones::destination(const Site* uphill, Site site, uint32_t movesLeft) {
  for (uint32_t moves = 1; uphill[site] != site; ++moves) {
    site = uphill[site];
    if (moves == movesLeft) return site;
  }
  return movesLeft == 0 ? site : kSpent;
}

void Cones::place(uint32_t kind, uint32_t lane, Site site, uint32_t moves) {
  Kind& placed = kinds_[kind];
  if (placed.positions[lane] != kIdle) return;
  placed.positions[lane] = site;
  if (placed.moves != nullptr) placed.moves[lane] = static_cast<int32_t>(moves);
  placed.lanes.include({roundDownToBlock(lane), lane + 1});
  ++placed.underWay;
  ++underWay_;
}

void Cones::spread(std::span<const Site> homes) {
  table_.scatter(homes, interior_.end);
  for (Kind& kind : kinds_) kind.lanes = interior_;
}

// A share counts only the cones that it launches, and as unspent those that were idle.
Cones::Share Cones::openShare() const {
  Share share = kinds_;
  for (Kind& kind : share) kind.unspent -= std::exchange(kind.underWay, 0);
  return share;
}

void Cones::closeShare(const Share& share) {
  for (size_t index = 0; index < kinds_.size(); ++index) {
    kinds_[index].lanes.include(share[index].lanes);
    kinds_[index].underWay += share[index].underWay;
    underWay_ += share[index].underWay;
  }
}

void Cones::advanceInTeam(Kind& kind, const Cells& cells, const Site* uphill, Site solePeak,
                          const Team& team) {
  const Kind before = kind;
  std::vector<std::pair<Kind, std::vector<Arrival>>> shares(team.sharesOf(kind.lanes), {kind, {}});
  team.forEach(shares.size(), [&](size_t index) {
    auto& [own, arrivals] = shares[index];
    own.lanes = shareOf(before.lanes, index, shares.size());
    advance_(own, cells, uphill, solePeak, arrivals);
  });
  for (const auto& [own, arrivals] : shares) {
    kind.underWay -= before.underWay - own.underWay;
    kind.unspent -= before.unspent - own.unspent;
    arrivals_.insert(arrivals_.end(), arrivals.begin(), arrivals.end());
  }
  if (kind.underWay == 0) kind.lanes = {};
}

/// Fills `kind.ends`. A lane whose cones would end where they make no new synapse is spent at once, and any
/// other when its next cone ends.
void Cones::findEnds(Kind& kind, const Cells& cells, const Site* uphill) {
  endBySite_.assign(interior_.end, kSpent);
  const auto endFrom = [&](Site home) {
    Site known = home;
    while (endBySite_[known] == kSpent && uphill[known] != known) known = uphill[known];
    const Site end = endBySite_[known] == kSpent ? known : endBySite_[known];
    for (Site site = home; site != known; site = uphill[site]) endBySite_[site] = end;
    return end;
  };
  ends_.reshape(kinds_.size(), interior_.end);  // The same shape throughout a life, so nothing moves.
  Site* ends = ends_[&kind - kinds_.data()];
  for (uint32_t lane = cells.lanes().begin; lane < cells.lanes().end; ++lane) {
    if (kind.positions[lane] == kSpent) continue;
    const Site home = cells.homes()[lane];
    const Site end = ends[lane] = kind.range() == 0 ? endFrom(home) : destination(uphill, home, kind.range());
    if (kind.positions[lane] != kIdle ||
        (end != home && end != kind.lastMet[lane] && cells.occupant(end) >= 0))
      continue;
    kind.positions[lane] = kSpent;
    --kind.unspent;
  }
  kind.ends = ends;
}

void Cones::grow(const Cells& cells, Fields& fields, Synapses& synapses, bool cellsAreFinal,
                 const Team* team) {
  underWay_ = 0;
  for (Kind& kind : kinds_) {
    if (kind.underWay == 0) continue;
    const uint32_t field = kind.chance->target;
    arrivals_.clear();
    unspent_ -= kind.unspent;
    if (cellsAreFinal && takesShortcuts() && kind.ends == nullptr)
      if (const Site* uphill = fields.lastingUphill(field)) findEnds(kind, cells, uphill);
    const std::span<const Site> positions(kind.positions + kind.lanes.begin, kind.lanes.size());
    const Site* uphill = fields.uphill(field, positions);
    const Site solePeak = takesShortcuts() ? fields.solePeak(field) : Fields::kNoPeak;
    if (team == nullptr) {
      advance_(kind, cells, uphill, solePeak, arrivals_);
    } else {
      advanceInTeam(kind, cells, uphill, solePeak, *team);
    }
    NEURULA_ASSERT(kind.underWay <= kind.unspent);
    unspent_ += kind.unspent;
    underWay_ += kind.underWay;
    for (const auto [lane, site] : arrivals_) {
      const CellId met = cells.occupant(site);
      if (met < 0) continue;
      if (assumption_ != Assumption::None) kind.lastMet[lane] = site;
      synapses.connect(rules::Connection::ofCone(kind.isDendrite(), cells.ids()[lane], met));
    }
  }
}

}  // namespace neurula
#endif
