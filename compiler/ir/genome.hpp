// The typed IR: a genome as flat arrays, with no names, comments or positions.
#pragma once

#include <ranges>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/operations.hpp"

namespace neurula::ir {

inline constexpr uint32_t kMaxGenes = 100'000;
inline constexpr uint32_t kMaxItemsInGene = 1024;
inline constexpr uint32_t kMaxItems = 4'000'000;
inline constexpr uint32_t kMaxRange = 255;

/// An atom or a command. Its operand is always of a kind that the operation takes.
struct Item {
  Op op = Op::Nop;
  Operand operand;
  /// For a command that grows a cone, the move with which the cone ends. It is 0 for a cone that climbs as
  /// far as it can, and for every other operation.
  uint8_t range = 0;

  /// What a command's strength is multiplied by.
  constexpr float gain() const { return operand.is(Kind::Number) ? operand.value() : 1; }

  friend constexpr auto operator<=>(const Item&, const Item&) = default;
};

/// Whether an item is an `EXT` or an `INH`.
constexpr bool isDrive(Item command) { return command.op == Op::Ext || command.op == Op::Inh; }

/// A view of one gene.
struct Gene {
  std::span<const Item> atoms;
  std::span<const Item> commands;

  /// The running value before the first atom.
  float start() const {
    for (const Item& atom : atoms)
      if (const std::optional<float> value = info(atom.op).start) return *value;
    return 1;
  }
};

/// A list of genes for one model. A gain of 1 is stored as no operand, so `EXT[1]` and `EXT` are equal.
class Genome {
 public:
  Genome() = default;
  explicit Genome(Model model) : model_(model) {}

  Model model() const { return model_; }
  uint32_t size() const { return static_cast<uint32_t>(extents_.size()); }
  bool empty() const { return extents_.empty(); }

  Gene operator[](uint32_t index) const {
    NEURULA_ASSERT(index < size());
    const Extent& extent = extents_[index];
    return {{items_.data() + extent.atoms, items_.data() + extent.commands},
            {items_.data() + extent.commands, items_.data() + extent.end}};
  }

  auto genes() const {
    return std::views::iota(uint32_t{0}, size()) |
           std::views::transform([this](uint32_t index) { return (*this)[index]; });
  }

  /// Every atom and command, in order.
  std::span<const Item> items() const { return items_; }
  /// The position in `items()` of an item of one of this genome's genes.
  uint32_t indexOf(const Item& item) const {
    NEURULA_ASSERT(&item >= items_.data() && &item < items_.data() + items_.size());
    return static_cast<uint32_t>(&item - items_.data());
  }

  /// `gene` must not be a view of this genome.
  void append(Gene gene);
  void reserve(size_t genes, size_t items);

  friend bool operator==(const Genome&, const Genome&) = default;

 private:
  /// Where a gene's parts start and end in `items_`.
  struct Extent {
    uint32_t atoms, commands, end;
    friend bool operator==(const Extent&, const Extent&) = default;
  };

  Model model_ = kDefaultModel;
  std::vector<Item> items_;
  std::vector<Extent> extents_;
};

/// What a genome can count on in its world: the types of cell besides its own neurons, and how they stand.
struct Periphery {
  /// These count types, so in a segmented tissue they count arrays.
  uint32_t sensors = 0;
  uint32_t actuators = 0;
  bool rewardSensor = false;
  /// Whether each type of sensor and actuator is an array, with a cell in every segment.
  bool isSegmented = false;
  /// Whether a segmented tissue has one actuator, in its last segment, in place of arrays of them.
  bool hasLoneActuator = false;
  /// Whether neurons are meant to fill the tissue, as they are where it is segmented or has a pattern.
  bool isToBeFilled = false;

  /// False only for the type or the receptor of a sensor, actuator or reward cell that is not there.
  bool has(Operand operand) const;
  /// Grows, if it must, so that it has the operand.
  void include(Operand operand);
  friend auto operator<=>(const Periphery&, const Periphery&) = default;
};

/// The least periphery that has every cell that the genome names.
Periphery namedPeriphery(const Genome& genome);

/// The genome with one gene knocked out.
Genome without(const Genome& genome, uint32_t gene);

/// The canonical spelling, such as `ADD[ip0]` or `GDR[axis, 5]`.
std::string spell(Item item);

/// The genome in the `C:`/`E:` notation, as the formatter would leave it.
std::string print(const Genome& genome);

/// A genome as numbers, for storing and embedding. `decode` refuses words that are not a well-typed genome.
std::vector<uint32_t> encode(const Genome& genome);
std::optional<Genome> decode(std::span<const uint32_t> words);

}  // namespace neurula::ir
