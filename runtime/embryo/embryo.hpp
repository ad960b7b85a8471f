#pragma once

#include <functional>

#include "compiler/ir/embryo/program.hpp"
#include "runtime/embryo/chemical.hpp"
#include "runtime/embryo/network.hpp"
#include "runtime/simd/kernel_rows.hpp"

namespace neurula::embryo {

/// The growth of docs/embryo.md. One object can grow any number of embryos, of any genomes.
class Embryo {
 public:
  static constexpr uint32_t kMostHidden = 48;

  struct Cell {
    uint32_t id;
    uint32_t lane;
    ir::Operand type;
    Vector position, head;
    float rateExponent = 0, rangeExponent = 0;
    bool isAlive = true;
  };

  /// Called in each step once the genes have been read, and once more at the end.
  using Watcher = std::function<void(uint32_t step, const Embryo&)>;

  /// `world` must outlive it.
  Embryo(const World& world, ir::SimdLevel level);

  /// `kernel` runs `program.kernel`.
  void grow(const ir::EmbryoProgram& program, const ir::Kernel& kernel, uint64_t seed,
            const Watcher& watcher = {});

  /// The living, in order of birth: inputs, outputs and then the hidden cells.
  std::span<const Cell> cells() const { return cells_; }
  std::span<const Cell> hidden() const { return cells().subspan(founders_.size()); }
  /// For a watcher, with a program that exposes them.
  float geneValue(uint32_t gene, const Cell& cell) const {
    return rows_[program_->geneValues[gene]][cell.lane];
  }
  /// Whether anything was left to chance, so that another seed could grow another embryo.
  bool usedSeed() const { return usedSeed_; }
  Network network() const;

 private:
  /// The drives that make and absorb something that a gene reads or follows.
  struct Substance {
    ir::Operand operand;
    ir::Row made = ir::kNoRow, absorbed = ir::kNoRow, level = ir::kNoRow;
  };

  /// What a cell's commands add up to in one step.
  struct Intent {
    Vector aim, move, steer;
    float rateChange = 0, rangeChange = 0;
    float death = 0, division = 0;
    ir::Operand daughter;
  };

  void startLife(const ir::EmbryoProgram& program, uint64_t seed);
  Substance& substance(ir::Operand operand);
  float drive(ir::Row row, const Cell& cell) const { return row == ir::kNoRow ? 0 : rows_[row][cell.lane]; }
  Vector centreOf(ir::Operand array) const;
  void describeToGenes(const Cell& cell);
  void sense();
  void formIntents();
  void addDivisions(const ir::EmbryoProgram::Drive& split);
  void addPulls(const ir::EmbryoProgram::Drive& drive, Vector Intent::* pull, Vector Cell::* place);
  void changeChemistry();

  bool happens(float chance, const Cell& cell, uint32_t purpose);
  Vector randomDirection(const Cell& cell);
  bool hasRoomFor(Vector position) const;
  void kill(Cell& cell);
  void destroyAround(Vector position, const Cell* spared, uint64_t lifted);
  void die();
  void move();
  void divide();
  void bury();

  const World& world_;
  ir::SimdLevel level_;
  std::vector<Cell> founders_;  ///< The inputs and outputs.
  uint32_t lanes_;

  const ir::EmbryoProgram* program_ = nullptr;
  uint64_t seed_ = 0;
  uint32_t step_ = 0;
  uint32_t nextId_ = 0;
  bool usedSeed_ = false;
  uint64_t freeLanes_ = 0;  ///< A bit for each lane after the founders'.
  std::vector<Cell> cells_;
  std::vector<Intent> intents_;  ///< By lane.
  KernelRows rows_;
  std::vector<Substance> internals_, externals_;
  LaneTable<float> proteins_;        ///< By internal protein and lane.
  std::vector<Chemical> chemicals_;  ///< By external protein.
};

}  // namespace neurula::embryo
