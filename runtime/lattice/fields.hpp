#pragma once

#include "runtime/lattice/cells.hpp"
#include "runtime/lattice/team.hpp"

namespace neurula {

/// The diffusing substrates that a program reads or follows. A field does as little as it can: nothing while
/// one cell emits it, since that is a shared plume; nothing until something looks at it or adds to it; and
/// then only in the blocks that can still change.
class Fields {
 public:
  static constexpr Site kNoPeak = -1;

  explicit Fields(const TissueContext& context);

  /// Empties every field, lets sensors and actuators emit, and binds the rows of the fields' levels.
  void reset(const ir::Program& program, const Cells& cells, KernelRows& rows);

  /// From the next `diffuse` on, a cell at `site` emits the field.
  void addEmitter(uint32_t index, Site site);
  /// Promises that the field's emitters stay as they are.
  void seal(uint32_t index);
  /// From the next `diffuse` on, nothing is made at a neuron's old site. `index` is its type's field, if any.
  void vacate(Site site, uint32_t index);

  /// By site.
  const float* levels(uint32_t index);
  /// With what has been made and emitted in this step, before `diffuse`.
  float suppliedLevel(uint32_t index, Site site);
  /// `values` has one for each real site, row after row.
  void setLevels(uint32_t index, std::span<const float> values);
  /// Gives a field the levels, by site, that it has come to somewhere else by now.
  void overwrite(uint32_t index, const float* levels);
  /// Whether the genes will go on reading the same of every cell type's protein for as long as the cells stay
  /// as they are.
  bool readTypeProteinsAreFinal(const Cells& cells);

  /// Brings the kernel's rows of levels up to date. `cellsChanged` says that lanes were added or moved.
  /// Returns false only where none of the rows changed.
  bool updateRows(const Cells& cells, KernelRows& rows, bool cellsChanged) {
    if (cellsChanged) watched_ = read_;
    return !watched_.empty() && refresh(cells, rows);
  }

  /// Takes the external proteins that the kernel made in a chunk. A thread of a team passes its own list of
  /// the sites that it has `changed` in each field, and any other caller null.
  void deposit(const Cells& cells, const KernelRows& rows, Interval chunk, std::vector<Interval>* changed) {
    for (const uint32_t index : made_) deposit(index, cells, rows[fields_[index].madeRow], chunk, changed);
  }
  /// A team's deposits come after `openDeposits`, and `closeDeposits` then takes each thread's list.
  void openDeposits();
  void closeDeposits(std::vector<Interval>& changed);

  /// Adds the supply to every field and diffuses it. The work is put off until a field is next looked at.
  void diffuse(uint32_t steps = 1) { now_ += steps; }
  /// From now on the cell types' proteins keep their levels.
  void freezeTypeProteins() { typeProteinsEnd_ = now_; }
  /// Does now, with a field for each thread, the diffusion that would be put off.
  void catchUp(const Team& team);

  /// Whether the field is 0 everywhere and, by what has been added so far, stays so in this step.
  bool isEmpty(uint32_t index) const { return fields_[index].mode == Mode::Empty; }
  /// By site, where a cone goes. It holds at least for the real sites in `needed`.
  const Site* uphill(uint32_t index, std::span<const Site> needed);
  /// The same for every site, if the field has come to rest for as long as its emitters stay. Otherwise null.
  const Site* lastingUphill(uint32_t index);
  /// The same, if the field is already known to be at rest for as long as its supply stays as it is.
  const Site* restingUphill(uint32_t index);
  /// The one site at which a cone that has moved can ever end, or `kNoPeak` if no such site is known.
  Site solePeak(uint32_t index) const { return fields_[index].solePeak; }

 private:
  enum class Mode : uint8_t {
    Empty,  ///< Nothing has been added to it.
    Plume,  ///< Its levels are those of a shared `Plume`.
    Own,    ///< It has its own arrays of levels and of supply.
  };

  struct Field {
    Mode mode = Mode::Empty;
    bool presenceOnly = false;
    bool isTypeProtein = false;
    ir::Row levelRow = ir::kNoRow;
    ir::Row madeRow = ir::kNoRow;
    const float* level = nullptr;
    uint32_t time = 0;  ///< The steps that `level` has been through.
    Site solePeak = kNoPeak;
    // As a plume:
    const Plume* plume = nullptr;
    uint32_t age = 0;
    // On its own:
    Interval unsettled;  ///< The sites whose levels can change in the next step.
    Interval unmapped;   ///< The sites whose entries in `uphill_` are out of date.

    bool isSettled() const {
      return mode == Mode::Plume ? plume->lasts && age == plume->lastAge : unsettled.empty();
    }
  };

  float* ownLevel(size_t index) { return arrays_[2 * index]; }
  float* supply(size_t index) { return arrays_[2 * index + 1]; }
  float* levelByLane(size_t index) { return samples_[index]; }

  /// Whether genes ask only if the field is present, and it stays wherever it has reached. A cell type's
  /// protein never falls until an emitter is taken away.
  bool staysPresent(const Field& field) const { return field.presenceOnly && !anyVacated_; }
  /// Starts the field of a sensor, an actuator or an array of either.
  void addFounders(uint32_t index, ir::Operand type);
  bool refresh(const Cells& cells, KernelRows& rows);
  void deposit(uint32_t index, const Cells& cells, const float* made, Interval chunk,
               std::vector<Interval>* changed);
  void catchUp(size_t index, float* scratch);
  void catchUp(size_t index) { catchUp(index, scratch_[0]); }
  void makeOwnCopy(size_t index);
  float* changeSupply(size_t index, Interval sites);

  const TissueContext& context_;
  const Grid& grid_;
  static constexpr uint32_t kNever = ~uint32_t{0};
  uint32_t now_ = 0;
  uint32_t typeProteinsEnd_ = kNever;  ///< The time at which they were frozen.
  bool anyVacated_ = false;
  std::vector<Field> fields_;
  std::vector<uint32_t> read_;     ///< The fields that the kernel reads,
  std::vector<uint32_t> watched_;  ///< and those of them whose rows can change before the cells do.
  std::vector<uint32_t> made_;     ///< The fields that the kernel adds to.
  LaneTable<float> arrays_;
  LaneTable<float> samples_;  ///< By lane, while the cells are packed.
  LaneTable<Site> uphill_;
  LaneTable<float> scratch_;
};

}  // namespace neurula
