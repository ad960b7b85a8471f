#pragma once

#include "runtime/lattice/fields.hpp"
#include "runtime/lattice/synapses.hpp"
#include "runtime/tissue/rng_key.hpp"

namespace neurula {

/// Growth cones. A neuron has at most one of each kind, so a kind is an array of positions by lane.
class Cones {
 public:
  // A lane without a cone has one of these two positions, which lie in the grid's margin.
  /// No cone of this kind from this lane could ever make a new synapse, so none is simulated.
  static constexpr Site kSpent = 0;
  /// The lane's neuron can start a cone.
  static constexpr Site kIdle = 1;

  /// The cones of one command, substrate and range.
  struct Kind {
    const ir::Program::Chance* chance;
    std::span<const ir::Row> occurrences;
    std::span<const ir::Program::Peer> peers;
    uint32_t tag;
    Site* positions;
    Site* lastMet;   ///< Where this lane's cones last met a cell. Meeting it again changes nothing.
    int32_t* moves;  ///< How many each cone under way has made, and 0 in other lanes. Null with no range.
    /// Once nothing can change it, where a cone from this lane's home ends, or `kSpent` if it stops short of
    /// its range. Until then, null.
    const Site* ends = nullptr;
    uint32_t unspent = 0;  ///< How many lanes are idle or have a cone under way.
    uint32_t underWay = 0;
    Interval lanes;         ///< Holds every lane that has a cone under way, and starts a block.
    bool isWanted = false;  ///< Whether an idle lane may have expressed it since `takeAnyWanted`.

    int32_t range() const { return chance->command.range; }
    bool isDendrite() const { return chance->command.op == ir::Op::Gdr; }
  };

  /// A cone that has ended on a site where it may find a new partner.
  struct Arrival {
    uint32_t lane;
    Site site;
  };

  /// What one thread of a team works on: its own counts of each kind.
  using Share = std::vector<Kind>;

  /// What may be taken for granted in a life, from the least to the most.
  enum class Assumption : uint8_t {
    None,               ///< Neurons can die or move.
    CellsStay,          ///< None can, but every cone is to be simulated.
    OnlySynapsesCount,  ///< None can, and a cone that could make no new synapse is left out.
  };

  explicit Cones(const TissueContext& context);
  void reset(const ir::Program& program, Assumption assumption);
  /// Call these after the same change to the `Cells`. `homes` are the sites of the packed lanes.
  void addNeuron(uint32_t lane, bool packed, ir::Contexts contexts);
  void removeNeuron(uint32_t lane);
  void spread(std::span<const Site> homes);

  /// Starts the cones that fire in a chunk. `fields` must have all that was made in this step, or be null.
  void launch(const Cells& cells, const KernelRows& rows, Interval chunk, const RngKey& rngKey,
              const Fields* fields) {
    underWay_ += launch_(kinds_, cells, rows, chunk, rngKey, takesShortcuts() ? fields : nullptr);
  }

  /// The same on several threads, each of which opens a share. Those are then closed one by one.
  Share openShare() const;
  void launch(Share& share, const Cells& cells, const KernelRows& rows, Interval chunk,
              const RngKey& rngKey) const {
    launch_(share, cells, rows, chunk, rngKey, nullptr);
  }
  void closeShare(const Share& share);

  /// Moves every cone by one step, and makes the synapses of those that end.
  /// `cellsAreFinal` promises that none will be born any more.
  void grow(const Cells& cells, Fields& fields, Synapses& synapses, bool cellsAreFinal, const Team* team);
  /// Drops every cone, and lets no new one start.
  void dropAll();
  bool anyIdle() const { return unspent_ > underWay_; }
  bool anyUnderWay() const { return underWay_ > 0; }
  /// False only where no neuron that could start a cone has expressed one since this was last called.
  bool takeAnyWanted();

  bool isSpent(uint32_t kind, uint32_t lane) const { return kinds_[kind].positions[lane] == kSpent; }
  /// Where a neuron's cone of one of the program's kinds is, if one is under way.
  std::optional<Site> position(uint32_t kind, uint32_t lane) const;
  /// How many moves that cone has made, if it has a range, and otherwise 0.
  uint32_t moves(uint32_t kind, uint32_t lane) const {
    return kinds_[kind].moves == nullptr ? 0 : kinds_[kind].moves[lane];
  }
  void place(uint32_t kind, uint32_t lane, Site site, uint32_t moves);

  /// The site at which a cone looks for a partner, in a field that no longer changes. `movesLeft` is 0 for a
  /// cone with no range. Gives `kSpent` for one that stops short of its range.
  static Site destination(const Site* uphill, Site site, uint32_t movesLeft);

 private:
  bool takesShortcuts() const { return assumption_ == Assumption::OnlySynapsesCount; }
  void findEnds(Kind& kind, const Cells& cells, const Site* uphill);
  void advanceInTeam(Kind& kind, const Cells& cells, const Site* uphill, Site solePeak, const Team& team);

  Assumption assumption_ = Assumption::None;
  uint32_t clearedLanes_ = 0;
  Interval interior_;
  std::vector<Kind> kinds_;
  LaneTable<Site> table_;
  LaneTable<Site> ends_;
  std::vector<Site> endBySite_;
  std::vector<Arrival> arrivals_;
  uint64_t unspent_ = 0;
  uint64_t underWay_ = 0;

  uint64_t (*launch_)(std::span<Kind>, const Cells&, const KernelRows&, Interval, const RngKey&,
                      const Fields*);
  void (*advance_)(Kind&, const Cells&, const Site*, Site, std::vector<Arrival>&);
};

}  // namespace neurula
