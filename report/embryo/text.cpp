#include "report/embryo/text.hpp"

#include <cmath>
#include <utility>

#include "support/text.hpp"

namespace neurula {
namespace {

std::string drawSideView(std::span<const embryo::Embryo::Cell> cells, const Terminal& terminal) {
  constexpr size_t kSide = 16;
  std::vector<std::optional<ir::Operand>> seen(kSide * kSide);
  for (const embryo::Embryo::Cell& cell : cells)
    seen[(kSide - 1 - static_cast<size_t>(cell.position.z)) * kSide + static_cast<size_t>(cell.position.x)] =
        cell.type;
  std::string text;
  for (size_t site = 0; site < seen.size(); ++site) {
    text += site % kSide == 0 ? "  " : " ";
    if (const std::optional<ir::Operand> type = seen[site]; !type) {
      text += terminal.paint("·", Terminal::Style::Faint);
    } else if (type->is(ir::Kind::NeuronType)) {
      text += terminal.paintSeries(fmt::to_string(type->index() % 10), type->index() + 1);
    } else {
      text += type->is(ir::Kind::StemType) ? "@" : (type->is(ir::Kind::SensorType) ? "S" : "A");
    }
    if (site % kSide == kSide - 1) text += '\n';
  }
  return text;
}

std::string drawCurves(const embryo::Inspection& life, const Terminal& terminal) {
  constexpr size_t kMostColumns = 52;
  constexpr std::array<std::string_view, 9> kBars{"·", "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  const size_t stride = (life.curve.size() + kMostColumns - 1) / kMostColumns;
  std::string text =
      fmt::format("Patterns that are wrong, over {}:\n", counted(life.curve.size() - 1, "epoch"));
  for (size_t array = 0; array < life.world->outputArrays.size(); ++array) {
    std::string bars;
    for (size_t left = (life.curve.size() - 1) % stride; left < life.curve.size(); left += stride) {
      const double share =
          life.curve[left][array].wrongPatterns / static_cast<double>(life.world->patterns.size());
      bars += kBars[std::lround(std::ceil(share * (kBars.size() - 1)))];
    }
    text += terminal.paintSeries(fmt::format("  apt{}  {}\n", array, bars), array);
  }
  return text;
}

}  // namespace

std::string summarise(const Outcome& outcome, const embryo::World& world) {
  const std::string patterns = counted(world.patterns.size(), "pattern");
  const auto epochs = static_cast<uint64_t>(outcome.measures[embryo::World::kEpochs]);
  return fmt::format(
      "{} and {}; {}", counted(outcome.neurons, "hidden cell"), counted(outcome.synapses, "synapse"),
      outcome.misses == 0 ? fmt::format("learned all {} in {}", patterns, counted(epochs, "epoch"))
                          : fmt::format("learned {} of {} in {}", outcome.totalReward, patterns,
                                        counted(world.settings.epochs, "epoch")));
}

std::string describeModularity(const Outcome& outcome) {
  const auto [epochs, first, other, several] = outcome.measures;
  return fmt::format("pHid1 {:.2f}, pHid2 {:.2f}, pHid12 {:.2f}", first, other, several);
}

std::string drawEmbryo(const embryo::Inspection& life, const Terminal& terminal) {
  return fmt::format("{}\n{}", drawSideView(life.stages.back(), terminal), drawCurves(life, terminal));
}

void writeTrace(OutputFile& file, const embryo::Inspection& life) {
  file.write("epoch");
  for (size_t array = 0; array < life.world->outputArrays.size(); ++array)
    file.print(",wrong_patterns{0},wrong_outputs{0},squared_error{0}", array);
  for (size_t epoch = 0; epoch < life.curve.size(); ++epoch) {
    file.print("\n{}", epoch);
    for (const embryo::Learning& array : life.curve[epoch])
      file.print(",{},{},{}", array.wrongPatterns, array.wrongOutputs, array.squaredError);
  }
  file.write("\n");
}

void writeState(OutputFile& file, const embryo::Inspection& life) {
  const char* separator = "";
  file.write(R"({"version": 1, "model": "embryo", "cells": [)");
  for (const embryo::Embryo::Cell& cell : life.stages.back()) {
    file.print(
        "{}\n"
        R"({{"id": {}, "x": {}, "y": {}, "z": {}, "type": "{}", "head": [{}, {}, {}], "eta": {}, "rng": {}}})",
        std::exchange(separator, ","), cell.id, cell.position.x, cell.position.y, cell.position.z,
        spell(cell.type), cell.head.x, cell.head.y, cell.head.z, cell.rateExponent, cell.rangeExponent);
  }
  separator = "";
  file.write("],\n\"synapses\": [");
  const embryo::Network& network = life.network;
  for (uint32_t turn = 0; turn < network.targets(); ++turn) {
    const uint32_t target = (turn + network.hidden) % network.targets();  // The outputs were born first.
    for (uint32_t source = 0; source < network.sources(); ++source)
      if (network.has(source, target))
        file.print(
            "{}\n"
            R"({{"from": {}, "to": {}}})",
            std::exchange(separator, ","), life.source(source).id, life.target(target).id);
  }
  const auto [epochs, first, other, several] = life.outcome.measures;
  file.print(
      "],\n"
      R"("epochs": {}, "pHid1": {}, "pHid2": {}, "pHid12": {}}})"
      "\n",
      epochs, first, other, several);
}

}  // namespace neurula
