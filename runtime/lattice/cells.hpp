#pragma once

#include "compiler/ir/program.hpp"
#include "runtime/lattice/tissue_context.hpp"
#include "runtime/simd/kernel_rows.hpp"

namespace neurula {

/// An organism's cells, and the state of each in arrays by lane.
///
/// While neurons are few they are *packed*: the nth has lane n, so that a small network fills one vector.
/// Once they are many they are *spread*: a neuron's lane is its site, so that the kernel reads fields in
/// place. Neurons that can die or move stay packed, and so do those of a segmented tissue, which take only
/// some of its columns. Sensors and actuators have lanes past all of those.
class Cells {
 public:
  /// Ids are never used again, so a life of constant birth and death has to end somewhere.
  static constexpr CellId kMostBorn = 50'000'000;

  struct Cell {
    Site site;  ///< 0 once it has been removed.
    uint32_t lane;
    uint32_t type;  ///< For a neuron, an index into the program's types.

    bool isAlive() const { return site != 0; }
  };

  explicit Cells(const TissueContext& context);

  /// Leaves only the founders that are not neurons, and binds the rows that hold a neuron's state.
  void reset(const ir::Program& program, KernelRows& rows, bool staysPacked);
  /// `site` must be free. Throws `Error` past the limit.
  const Cell& addNeuron(Site site, uint32_t type);
  /// Starts a newborn with the internal proteins that her mother gives in this step.
  void endow(CellId daughter, CellId mother) {
    for (const auto& [given, level] : gifts_) level[cells_[daughter].lane] = given[cells_[mother].lane];
  }
  /// Only neurons that stay packed can be removed or moved.
  void remove(CellId neuron);
  void move(CellId neuron, Site site);
  /// Counts the ids below `next` that no cell has yet as those of dead cells.
  void skipIdsTo(CellId next) { cells_.resize(next); }

  /// A step never starts with more packed neurons than this.
  uint32_t mostPacked() const { return spreadAbove_; }
  bool shouldSpread() const { return !spread_ && neurons() > spreadAbove_; }
  void spread();
  bool isSpread() const { return spread_; }

  /// The next id.
  CellId size() const { return static_cast<CellId>(cells_.size()); }
  CellId firstNeuron() const { return roles_.firstNeuron; }
  uint32_t neurons() const { return neurons_; }
  /// In order of id.
  std::vector<CellId> livingNeurons() const;
  const Cell& operator[](CellId id) const { return cells_[id]; }
  CellId occupant(Site site) const { return occupants_[site]; }
  /// By site: a cell's id, `kFree` or `kWall`.
  const CellId* occupants() const { return occupants_.data(); }
  const CellRoles& roles() const { return roles_; }
  CellId actuatorAt(uint32_t lane) const {
    return roles_.firstActuator + static_cast<CellId>(lane - actuatorLanes_.begin);
  }

  /// The lanes that hold the neurons, from the start of a block. Any other lane in those blocks holds finite
  /// values that mean nothing.
  Interval lanes() const { return lanes_; }
  /// The sensors' lanes and then the reward sensor's.
  Interval sensorLanes() const { return sensorLanes_; }
  /// They begin at the start of a block.
  Interval actuatorLanes() const { return actuatorLanes_; }

  float* activation() { return state_[ir::Program::kActivationRow]; }
  const float* activation() const { return state_[ir::Program::kActivationRow]; }
  const float* transmitter() const { return state_[ir::Program::kTransmitterRow]; }
  float* transmitter() { return state_[ir::Program::kTransmitterRow]; }
  float* protein(uint32_t index) { return state_[ir::Program::kNeuronRow + 1 + index]; }
  const float* isNeuron() const { return state_[ir::Program::kNeuronRow]; }
  const CellId* ids() const { return integers_[kIdRow]; }
  /// The site of each lane's neuron.
  const Site* homes() const { return integers_[kHomeRow]; }
  /// How many free neighbours each neuron has, and 0 in other lanes.
  const int32_t* room() const { return integers_[kRoomRow]; }

 private:
  enum IntegerRow : uint8_t { kIdRow, kHomeRow, kRoomRow, kIntegerRows };

  /// Two rows for an internal protein: what each neuron gives her daughters, and what she has.
  struct Gift {
    const float* given;
    float* level;
  };

  uint32_t takeLane(Site site);
  void occupy(CellId neuron, Site site);
  void vacate(CellId neuron);

  const Grid& grid_;
  CellRoles roles_;
  Interval sensorLanes_, actuatorLanes_;
  uint32_t spreadAbove_ = 0;

  std::vector<Cell> cells_;
  std::vector<CellId> occupants_;
  LaneTable<float> state_;
  LaneTable<int32_t> integers_;
  std::vector<float*> memberships_;  ///< By type, and null where no gene tests it.
  std::vector<Gift> gifts_;
  size_t changingRows_ = 0;
  Interval lanes_;
  std::vector<uint32_t> freeLanes_;
  uint32_t neurons_ = 0;
  bool spread_ = false;
};

}  // namespace neurula
