#pragma once

#include "compiler/ir/program.hpp"
#include "runtime/lattice/habitat.hpp"
#include "runtime/simd/kernel_rows.hpp"

namespace neurula {

using CellId = int32_t;

/// An organism's cells, and the state of each in arrays by lane.
///
/// While neurons are few they are *packed*: the nth has lane n, so that a small network fills one vector.
/// Once they are many they are *spread*: a neuron's lane is its site, so that the kernel reads fields in
/// place. Sensors and actuators have lanes past all of those.
class Cells {
 public:
  static constexpr CellId kFree = -1;
  static constexpr CellId kWall = -2;

  struct Cell {
    Site site;
    uint32_t lane;
    uint32_t type;  ///< For a neuron, an index into the program's types.
  };

  explicit Cells(const Habitat& habitat);

  /// A step never starts with more packed neurons than this. Gathering one's levels costs about as much as
  /// running the kernel over five sites.
  static uint32_t mostPacked(const Grid& grid) { return grid.interior().size() / 5; }

  /// Leaves only the founders that are not neurons, and binds the rows that hold a neuron's state.
  void reset(const ir::Program& program, KernelRows& rows);
  /// `site` must be free.
  const Cell& addNeuron(Site site, uint32_t type);

  bool shouldSpread() const { return !spread_ && neurons() > spreadAbove_; }
  void spread();
  bool isSpread() const { return spread_; }

  CellId size() const { return static_cast<CellId>(cells_.size()); }
  CellId firstNeuron() const { return firstNeuron_; }
  uint32_t neurons() const { return size() - firstNeuron_; }
  const Cell& operator[](CellId id) const { return cells_[id]; }
  CellId occupant(Site site) const { return occupants_[site]; }
  bool isActuator(CellId id) const { return id >= firstActuator_ && id < endOfActuators_; }
  bool isSensor(CellId id) const { return id < firstNeuron_ && !isActuator(id); }

  /// Holds every neuron, and starts a block. The other lanes of its blocks hold finite values that mean
  /// nothing.
  Interval lanes() const { return lanes_; }
  /// The sensors' lanes and then the reward sensor's.
  Interval sensorLanes() const { return sensorLanes_; }
  /// Starts a block.
  Interval actuatorLanes() const { return actuatorLanes_; }

  float* activation() { return state_[ir::Program::kActivationRow]; }
  const float* activation() const { return state_[ir::Program::kActivationRow]; }
  const float* transmitter() const { return state_[ir::Program::kTransmitterRow]; }
  const float* isNeuron() const { return state_[ir::Program::kNeuronRow]; }
  const CellId* ids() const { return facts_[kIdRow]; }
  const Site* homes() const { return facts_[kHomeRow]; }
  /// How many free neighbours each neuron has, and 0 in other lanes.
  const int32_t* room() const { return facts_[kRoomRow]; }
  bool anyRoom() const { return totalRoom_ > 0; }

 private:
  enum FactRow : uint8_t { kIdRow, kHomeRow, kRoomRow, kFactRows };

  const Grid& grid_;
  CellId firstActuator_, endOfActuators_, firstNeuron_;
  Interval sensorLanes_, actuatorLanes_;
  uint32_t spreadAbove_;

  std::vector<Cell> cells_;
  std::vector<CellId> occupants_;
  LaneTable<float> state_;
  LaneTable<int32_t> facts_;
  std::vector<float*> memberships_;  ///< By type, and null where no gene tests it.
  size_t changingRows_ = 0;
  Interval lanes_;
  int64_t totalRoom_ = 0;
  bool spread_ = false;
};

}  // namespace neurula
