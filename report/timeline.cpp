#include "report/timeline.hpp"

#include <fmt/format.h>

#include <cmath>

#include "support/text.hpp"

namespace neurula {
namespace {

constexpr size_t kMostTracks = 12;
constexpr size_t kLongestLabel = 20;
constexpr size_t kFewestColumns = 30;
constexpr std::string_view kExpectedLabel = "expected";

}  // namespace

Timeline::Timeline(const LatticeWorld& world, const Terminal& terminal)
    : terminal_(terminal), labelWidth_(kExpectedLabel.size()) {
  const auto addTracks = [&](std::vector<Track>& tracks, const std::vector<std::string>& names) {
    for (const std::string& name : names | std::views::take(kMostTracks)) {
      tracks.push_back({name.substr(0, kLongestLabel)});
      labelWidth_ = std::max(labelWidth_, tracks.back().label.size());
    }
    hidden_ += names.size() - tracks.size();
  };
  addTracks(inputs_, world.sensorNames);
  addTracks(outputs_, world.actuatorNames);
  expected_.resize(outputs_.size(), {std::string(kExpectedLabel)});

  const size_t columns = std::max<size_t>(terminal.width, kFewestColumns + labelWidth_ + 3) - labelWidth_ - 3;
  stepsInColumn_ = std::max<uint64_t>(1, (world.steps + columns - 1) / columns);
  for (std::vector<Track>* tracks : {&inputs_, &outputs_, &expected_})
    for (Track& track : *tracks) track.columns.resize(columns);
}

void Timeline::observe(const Step& step) {
  ++steps_;
  while (step.number >= (column_ + 1) * stepsInColumn_) ++column_;
  const auto record = [&](std::vector<Track>& tracks, std::span<const float> values) {
    for (size_t i = 0; i < std::min(tracks.size(), values.size()); ++i) {
      if (std::isnan(values[i])) continue;
      Mean& mean = tracks[i].columns[column_];
      mean.sum += values[i];
      ++mean.count;
    }
  };
  record(inputs_, step.stimulus.inputs);
  record(outputs_, step.organism.outputs());
  record(expected_, step.stimulus.expected);
}

std::string Timeline::drawTrack(const Track& track) const {
  constexpr std::array<std::string_view, 9> kBars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::string bars;
  for (const auto& [sum, count] : std::span(track.columns).first(column_ + 1))
    bars += count == 0 ? " " : kBars[std::lround(sum / static_cast<double>(count) * (kBars.size() - 1))];
  bars.erase(bars.find_last_not_of(' ') + 1);
  return bars.empty() ? "" : fmt::format("{:>{}}  {}\n", track.label, labelWidth_, bars);
}

std::string Timeline::draw() const {
  if (steps_ == 0 || (inputs_.empty() && outputs_.empty())) return {};
  std::string text;
  for (const Track& track : inputs_) text += terminal_.paintSeries(drawTrack(track), 1);
  for (size_t i = 0; i < outputs_.size(); ++i)
    text += terminal_.paintSeries(drawTrack(outputs_[i]), 0) +
            terminal_.paint(drawTrack(expected_[i]), Terminal::Style::Faint);

  constexpr size_t kTickSpacing = 20;
  std::string axis;
  for (size_t column = 0; column == 0 || column + kTickSpacing / 2 <= column_; column += kTickSpacing)
    axis += fmt::format("{:{}}{}", "", column - axis.size(), column * stepsInColumn_);
  text += terminal_.paint(fmt::format("{:>{}}  {}\n", "step", labelWidth_, axis), Terminal::Style::Faint);
  if (hidden_ > 0)
    text += fmt::format("{} more sensors and actuators are not shown; `--trace` has them all.\n",
                        withCommas(hidden_));
  return text;
}

}  // namespace neurula
