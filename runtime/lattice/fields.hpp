#pragma once

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// The diffusing substrates that a program reads or follows. A field does work only where it must: none while
/// one cell emits it, since that is a shared plume, and otherwise only in the blocks that can still change.
class Fields {
 public:
  static constexpr Site kNoPeak = -1;

  explicit Fields(const Habitat& habitat);

  /// Empties every field, lets sensors and actuators emit, and binds the rows of the fields' levels.
  void reset(const ir::Program& program, KernelRows& rows);

  /// From the next `diffuse` on, a cell at `site` emits the field.
  void addEmitter(uint32_t index, Site site);
  /// Promises that the field gets no further emitters.
  void seal(uint32_t index);

  /// Brings the kernel's rows of levels up to date. `cellsChanged` says that lanes were added or moved.
  void expose(const Cells& cells, KernelRows& rows, bool cellsChanged);
  /// Takes the external proteins that the kernel made in a chunk.
  void deposit(const Cells& cells, const KernelRows& rows, Interval chunk);
  void diffuse();

  /// Whether the field is 0 everywhere and, by what has been added so far, stays so in this step.
  bool isEmpty(uint32_t index) const { return fields_[index].mode == Mode::Empty; }
  /// Where a cone goes from each site, for a field that is not empty. Sites in the margin are not mapped.
  const Site* uphill(uint32_t index);
  /// The one site at which a cone that has moved can ever end, or `kNoPeak` if no such site is known.
  Site solePeak(uint32_t index) const { return fields_[index].solePeak; }

 private:
  enum class Mode : uint8_t { Empty, Plume, Own };

  struct Field {
    Mode mode = Mode::Empty;
    bool stale = true;  ///< The kernel's row is behind `level`.
    ir::Row levelRow = ir::kNoRow;
    ir::Row madeRow = ir::kNoRow;
    const float* level = nullptr;
    Site solePeak = kNoPeak;
    // As a plume:
    const Plume* plume = nullptr;
    uint32_t age = 0;
    Site emitter = 0;
    // On its own:
    Interval unsettled;
    Interval unmapped;
  };

  float* ownLevel(size_t index) { return arrays_[3 * index]; }
  float* supply(size_t index) { return arrays_[3 * index + 1]; }
  float* levelByLane(size_t index) { return arrays_[3 * index + 2]; }

  void takeOver(size_t index);
  void setSupply(size_t index, Site site, float amount);
  void depositSpread(size_t index, const float* made, Interval chunk);

  const Habitat& habitat_;
  const Grid& grid_;
  std::vector<Field> fields_;
  std::vector<uint32_t> read_;      ///< The fields that the kernel reads.
  std::vector<uint32_t> made_;      ///< The fields that the kernel adds to.
  std::vector<uint32_t> changing_;  ///< All but the empty fields and the plumes that have come to rest.
  LaneTable<float> arrays_;
  LaneTable<Site> uphill_;
  LaneTable<float> scratch_;
};

}  // namespace neurula
