#include "runtime/tissue/tissue.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <utility>

#include "support/random.hpp"
#include "support/text.hpp"

namespace neurula {

namespace {

/// How many sites lie within so many moves of one.
uint32_t sitesWithin(uint32_t radius) { return 1 + 3 * radius * (radius + 1); }

uint32_t radiusHolding(uint32_t sites) {
  uint32_t radius = 0;
  while (sitesWithin(radius) < sites) ++radius;
  return radius;
}

/// The grid layout leaves these sites to the neurons: three for each actuator's, and some for others.
uint32_t sitesInClearing(uint32_t actuators) {
  constexpr uint32_t kSpareSites = 30;
  return sitesWithin(radiusHolding(3 * actuators + kSpareSites));
}

/// The fewest moves from one site to another.
int64_t distance(Position a, Position b) {
  const auto slanted = [](Position site) { return int64_t{site.x} - site.y / 2; };
  const int64_t across = slanted(a) - slanted(b);
  const int64_t down = int64_t{a.y} - b.y;
  return std::max({std::abs(across), std::abs(down), std::abs(across + down)});
}

/// The sites nearest to the centre that lie outside the clearing, nearest first. Where the tissue has too
/// few, the rest are the centre itself, which `Tissue::validate` refuses.
std::vector<Position> gridSites(Size size, uint32_t sensors, uint32_t actuators) {
  const Position centre{size.width / 2, size.height / 2};
  const uint32_t clearing = radiusHolding(sitesInClearing(actuators));
  const uint32_t reach = clearing + sensors + actuators;
  std::vector<Position> sites;
  for (uint32_t y = centre.y - std::min(centre.y, reach); y < std::min(size.height, centre.y + reach + 1);
       ++y)
    for (uint32_t x = centre.x - std::min(centre.x, reach); x < std::min(size.width, centre.x + reach + 1);
         ++x)
      if (distance({x, y}, centre) > clearing && Position{x, y} != Position{centre.x, 0})
        sites.push_back({x, y});
  std::ranges::stable_sort(sites, {}, [&](Position site) { return distance(site, centre); });
  sites.resize(sensors + actuators, centre);
  return sites;
}

static_assert(Segmentation::kMostSegments == Size::kLongestSide / Segmentation::kRowsInSegment);

/// Appends the sensors or the actuators of a segmented tissue, with an array in each column from `x` on.
void addArrays(ir::Kind kind, uint32_t count, uint32_t x, Segmentation segmentation,
               std::vector<Founder>& cells) {
  const uint32_t length = segmentation.cellsInType(kind);
  for (uint32_t i = 0; i < count; ++i) {
    const uint32_t segment = segmentation.hasArrays(kind) ? i % length : segmentation.segments - 1;
    const uint32_t y = segment * Segmentation::kRowsInSegment + Segmentation::kRowsInSegment / 2;
    cells.push_back({ir::Operand(kind, i / length), {x + i / length, y}});
  }
}

}  // namespace

Size sizeOfGrid(uint32_t sensors, uint32_t actuators) {
  // A free ring at the rim keeps the sensors from the walls, which swallow their proteins.
  const uint32_t radius = radiusHolding(sitesInClearing(actuators) + sensors + actuators) + 1;
  const uint32_t side = std::max(Size().width, 2 * radius + 1);
  return {side, side};
}

Size Size::parse(std::string_view text, const Origin& origin) {
  const size_t cross = std::min(text.find_first_of("xX"), text.size());
  const auto width = parseNumber<uint64_t>(trim(text.substr(0, cross)));
  const auto height = parseNumber<uint64_t>(trim(text.substr(std::min(cross + 1, text.size()))));
  if (!width || !height || *width == 0 || *height == 0)
    throw origin.error(fmt::format("{} is not a tissue's size", quote(text)),
                       "write it as `WxH`, such as `12x12`");
  if (std::max(*width, *height) > kLongestSide)
    throw origin.error(
        fmt::format("a tissue of {0} is over the limit of {1}x{1}", quote(text), kLongestSide));
  return {static_cast<uint32_t>(*width), static_cast<uint32_t>(*height)};
}

ir::Periphery Tissue::periphery() const {
  return {.sensors = sensors / segmentation.cellsInType(ir::Kind::SensorType),
          .actuators = actuators / segmentation.cellsInType(ir::Kind::ActuatorType),
          .rewardSensor = chemistry.rewardSensor,
          .isSegmented = isSegmented(),
          .hasLoneActuator = segmentation.hasLoneActuator,
          .isToBeFilled = isSegmented()};
}

Size Tissue::segmentedSize() const {
  return {periphery().sensors + Segmentation::kNeuronColumns + periphery().actuators,
          segmentation.segments * Segmentation::kRowsInSegment};
}

std::vector<Injury> Tissue::injuriesFor(uint64_t seed) const {
  // The streams that choose an injury's victims are numbered by its step, and no life has this one.
  constexpr uint32_t kStreamOfSteps = ~uint32_t{0};
  Random random(seed, Random::Purpose::Injury, kStreamOfSteps);
  std::vector<Injury> drawn = injuries;
  for (Injury& injury : drawn) injury.step += random.between(0, std::exchange(injury.mostDelay, 0));
  std::ranges::stable_sort(drawn, {}, &Injury::step);
  return drawn;
}

std::optional<uint64_t> Tissue::latestInjury() const {
  if (injuries.empty()) return std::nullopt;
  return std::ranges::max(injuries, {}, &Injury::latestStep).latestStep();
}

std::vector<Founder> Tissue::founders() const {
  std::vector<Founder> cells;
  const auto addColumn = [&](ir::Kind kind, uint32_t count, uint32_t x) {
    for (uint32_t i = 0; i < count; ++i)
      cells.push_back({ir::Operand(kind, i), {x, (2 * i + 1) * size.height / (2 * count)}});
  };
  if (isSegmented()) {
    addArrays(ir::Kind::SensorType, sensors, 0, segmentation, cells);
    addArrays(ir::Kind::ActuatorType, actuators, firstNeuronColumn() + neuronColumns(), segmentation, cells);
  } else {
    addColumn(ir::Kind::SensorType, sensors, 0);
    addColumn(ir::Kind::ActuatorType, actuators, size.width - 1);
  }
  if (layout == Layout::Grid)
    for (size_t index = 0; const Position site : gridSites(size, sensors, actuators))
      cells[index++].position = site;
  if (chemistry.rewardSensor) cells.push_back({ir::Operand(ir::Kind::RewardType), {size.width / 2, 0}});
  cells.push_back({ir::kStem, {firstNeuronColumn() + neuronColumns() / 2, size.height / 2}});
  return cells;
}

void Tissue::validate(const Origin& origin) const {
  std::map<Position, ir::Operand> taken;
  for (const auto& [type, position] : founders()) {
    const auto [holder, isFree] = taken.emplace(position, type);
    if (isFree) continue;
    throw origin.error(
        fmt::format("`{}` and `{}` would both stand at ({}, {}) in a tissue of {}x{}", spell(holder->second),
                    spell(type), position.x, position.y, size.width, size.height),
        "give the tissue a larger size");
  }
}

}  // namespace neurula
