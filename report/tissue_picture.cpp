#include "report/tissue_picture.hpp"

#include <fmt/format.h>

#include <map>

#include "support/text.hpp"

namespace neurula {
namespace {

using ir::Kind;

constexpr uint32_t kLongestSide = 40;
constexpr size_t kLongestLegend = 16;

std::string glyphOf(ir::Operand type, const Terminal& terminal) {
  constexpr std::string_view kNeuronGlyphs = "0123456789abcdefghijklmnopqrstuvwxyz*";
  switch (type.kind()) {
    case Kind::SensorType: return terminal.paint("S", Terminal::Style::Strong);
    case Kind::ActuatorType: return terminal.paint("A", Terminal::Style::Strong);
    case Kind::RewardType: return terminal.paint("R", Terminal::Style::Strong);
    case Kind::StemType: return terminal.paintSeries("@", 0);
    case Kind::NeuronType:
      return terminal.paintSeries(
          kNeuronGlyphs.substr(std::min<size_t>(type.index(), kNeuronGlyphs.size() - 1), 1),
          type.index() + 1);
    default: return terminal.paint("·", Terminal::Style::Faint);
  }
}

std::vector<std::string> legendOf(const Snapshot& snapshot, const Terminal& terminal) {
  std::map<ir::Operand, uint64_t> counts;
  for (const Snapshot::Cell& cell : snapshot.cells)
    ++counts[cell.type.is(ir::kNeuronTypes) ? cell.type : ir::Operand(cell.type.kind())];

  std::vector<std::string> legend;
  for (const auto& [type, count] : counts) {
    std::string what = fmt::format("{} {}", withCommas(count), spell(type));
    if (type.is(Kind::SensorType)) what = counted(count, "sensor");
    if (type.is(Kind::ActuatorType)) what = counted(count, "actuator");
    if (type.is(Kind::RewardType)) what = "reward sensor";
    legend.push_back(fmt::format("{}  {}", glyphOf(type, terminal), what));
  }
  if (legend.size() > kLongestLegend) {
    legend[kLongestLegend] = fmt::format("and {} more", legend.size() - kLongestLegend);
    legend.resize(kLongestLegend + 1);
  }
  return legend;
}

}  // namespace

std::string drawTissue(const Snapshot& snapshot, Size size, const Terminal& terminal) {
  const auto ceilingOf = [](uint32_t a, uint32_t b) { return (a + b - 1) / b; };
  const uint32_t scale = ceilingOf(std::max(size.width, size.height), kLongestSide);
  // A tall and narrow tissue, such as a segmented one, keeps all its columns.
  const uint32_t across = size.width <= kLongestSide ? 1 : scale;
  const size_t width = ceilingOf(size.width, across);
  const size_t height = ceilingOf(size.height, scale);

  // Where several cells share a character, the oldest shows, so sensors and actuators always do.
  std::vector<ir::Operand> shown(width * height);
  for (const Snapshot::Cell& cell : std::views::reverse(snapshot.cells))
    shown[cell.position.y / scale * width + cell.position.x / across] = cell.type;

  std::vector<std::string> legend = legendOf(snapshot, terminal);
  if (scale > 1) legend.push_back(fmt::format("each mark stands for {}x{} sites", across, scale));
  std::string picture;
  for (size_t y = 0; y < std::max(height, legend.size()); ++y) {
    picture += y % 2 == 0 ? " " : "  ";
    for (size_t x = 0; x < width; ++x)
      picture += y < height ? " " + glyphOf(shown[y * width + x], terminal) : "  ";
    if (y < legend.size()) picture += (y % 2 == 0 ? "     " : "    ") + legend[y];
    picture += '\n';
  }
  return picture;
}

}  // namespace neurula
