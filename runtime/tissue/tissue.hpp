#pragma once

#include <optional>
#include <span>
#include <vector>

#include "compiler/ir/genome.hpp"
#include "runtime/tissue/chemistry.hpp"
#include "runtime/tissue/segmentation.hpp"

namespace neurula {

struct Position {
  uint32_t x = 0;
  uint32_t y = 0;

  friend auto operator<=>(const Position&, const Position&) = default;
};

struct Size {
  static constexpr uint32_t kLongestSide = 4096;

  uint32_t width = 12;
  uint32_t height = 12;

  uint32_t sites() const { return width * height; }
  /// Reads `WxH`. Throws `Error` where it is malformed or past the limit.
  static Size parse(std::string_view text, const Origin& origin = {});
  friend auto operator<=>(const Size&, const Size&) = default;
};

/// Where the sensors and the actuators stand.
enum class Layout : uint8_t {
  Edge,  ///< The sensors along the left edge, and the actuators along the right.
  Grid,  ///< Both packed around a clearing in which the stem cell stands, so that no cone has far to go.
};
inline constexpr std::array<std::string_view, 2> kLayoutNames{"edge", "grid"};

/// The smallest square that holds the grid layout, and at least the usual size.
Size sizeOfGrid(uint32_t sensors, uint32_t actuators);

/// A cell that is there when a life begins.
struct Founder {
  ir::Operand type;
  Position position;
};

/// At the start of a step, it removes a share of the neurons that it covers.
struct Injury {
  uint32_t step = 0;
  ir::Operand type;  ///< With none, any.
  Position first{0, 0};
  Position last{Size::kLongestSide - 1, Size::kLongestSide - 1};
  double share = 1;
  /// A life's seed puts it off by up to so many steps.
  uint32_t mostDelay = 0;
  /// Whether its world gave it no step, so that it comes as soon as the task's table has been shown.
  bool followsTable = false;

  uint64_t latestStep() const { return uint64_t{step} + mostDelay; }
  bool covers(ir::Operand neuronType, Position position) const {
    return (type.is(ir::Kind::None) || type == neuronType) && position.x >= first.x && position.x <= last.x &&
           position.y >= first.y && position.y <= last.y;
  }
  friend auto operator<=>(const Injury&, const Injury&) = default;
};

/// All of a world that an organism can feel, apart from its inputs.
struct Tissue {
  Size size;
  uint32_t sensors = 0;  ///< These count cells, and `periphery` counts their types.
  uint32_t actuators = 0;
  Chemistry chemistry;
  std::vector<Injury> injuries;  ///< In order of step.
  /// The step from which the organism is an adult, which no longer grows. Without one it never is.
  std::optional<uint32_t> adultAt;
  Layout layout = Layout::Edge;
  Segmentation segmentation;  ///< With segments, `size` must be `segmentedSize()`.

  bool isSegmented() const { return segmentation.segments > 0; }
  ir::Periphery periphery() const;
  Size segmentedSize() const;
  /// Neurons can stand only in so many columns, from the first on.
  uint32_t firstNeuronColumn() const { return isSegmented() ? periphery().sensors : 0; }
  uint32_t neuronColumns() const { return isSegmented() ? Segmentation::kNeuronColumns : size.width; }
  /// The injuries of the life with this seed, each at the step that is drawn for it, in order of step.
  std::vector<Injury> injuriesFor(uint64_t seed) const;
  /// The last step at which any life can be injured.
  std::optional<uint64_t> latestInjury() const;
  /// In order of id: sensors, actuators, the reward sensor and the stem cell.
  std::vector<Founder> founders() const;
  /// Throws `Error` where two founders fall on one site.
  void validate(const Origin& origin) const;

  friend auto operator<=>(const Tissue&, const Tissue&) = default;
};

}  // namespace neurula
