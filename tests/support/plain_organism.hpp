#pragma once

#include <map>
#include <set>

#include "runtime/lattice/organism.hpp"

namespace neurula::testing {

/// docs/model.md, sentence by sentence, with no thought of speed. It shares no arithmetic with the engines.
class PlainOrganism {
 public:
  PlainOrganism(ir::Genome genome, const Tissue& tissue, uint64_t seed);

  void step(std::span<const float> inputs, float reward);
  Snapshot snapshot() const;
  std::vector<float> outputs() const;
  /// Whether any neuron has expressed the gene so far.
  bool hasExpressed(uint32_t gene) const { return expressed_.contains(gene); }

 private:
  using Amounts = std::map<ir::Operand, float>;

  struct Cone {
    Position position;
    uint32_t moves = 0;
  };

  struct Cell {
    Position position;
    ir::Operand type;
    ir::Operand transmitter = ir::kDefaultTransmitter;
    float activation = 0;
    bool removed = false;
    Amounts inside;
    Amounts receptors;                 ///< By the type of the sources.
    std::map<size_t, Amounts> inputs;  ///< The weights from each source. One that is absent is 1.
    Amounts gifts;                     ///< For the daughters of this step.
    std::map<ir::Item, Cone> cones;
  };

  /// What a neuron's source was doing as the step began.
  struct Signal {
    ir::Operand transmitter;
    float activation;
  };

  struct Birth {
    size_t mother;
    ir::Operand type;
    uint32_t occurrence;
    uint32_t draw;
    friend auto operator<=>(const Birth&, const Birth&) = default;
  };

  bool isAdult() const { return adultAt_ && step_ >= *adultAt_; }
  float flush(float x) const { return x < chemistry_.threshold ? 0 : x; }
  std::optional<Position> neighbour(Position position, int direction) const;
  float concentration(ir::Operand substrate, std::optional<Position> position) const;
  void deposit(ir::Operand substrate, Position position, float amount);
  float level(const Cell& cell, ir::Operand operand) const;
  float condition(const Cell& cell, ir::Gene gene) const;

  bool isInNeuronColumns(Position position) const { return position.x - firstColumn_ < columns_; }
  bool isFree(std::optional<Position> site) const {
    return site && isInNeuronColumns(*site) && !occupants_.contains(*site);
  }

  void addCell(Position position, ir::Operand type);
  void transmit(Cell& cell, const std::vector<Signal>& signals) const;
  void express(size_t id, const std::vector<Signal>& signals);
  void takeChance(size_t id, ir::Item command, uint32_t occurrence, float chance);
  void learn(Cell& cell, std::map<ir::Item, float>& sums, const std::vector<Signal>& signals) const;
  void injure();
  void remove(size_t id);
  void dieAndMove();
  void divide();
  void diffuse();
  void grow(size_t owner);

  ir::Genome genome_;
  Size size_;
  uint32_t firstColumn_, columns_;
  Chemistry chemistry_;
  std::vector<Injury> injuries_;
  std::optional<uint32_t> adultAt_;
  uint64_t seed_;
  uint32_t step_ = 0;
  std::vector<Cell> cells_;
  std::map<Position, size_t> occupants_;
  std::map<ir::Operand, std::vector<float>> fields_;
  std::set<Birth> births_;
  std::set<size_t> deaths_;
  std::multiset<std::pair<size_t, ir::Operand>> moves_;
  std::set<uint32_t> expressed_;
};

}  // namespace neurula::testing
