#include "report/life_files.hpp"

#include <fmt/compile.h>

#include <utility>

namespace neurula {

TraceWriter::TraceWriter(OutputFile& file, const LatticeWorld& world, std::vector<Column> extra)
    : file_(file), extra_(std::move(extra)) {
  // The columns keep their plain names whatever the world calls them, since scripts rely on those.
  file.write("step");
  const Tissue& tissue = world.tissue;
  for (const auto& [kind, count] :
       {std::pair(ir::Kind::SensorType, tissue.sensors), {ir::Kind::ActuatorType, tissue.actuators}})
    for (const std::string& name : defaultCellNames(kind, count, tissue.segmentation))
      file.print(",{}", name);
  file.write(",reward,neurons,synapses");
  for (const Column& column : extra_) file.print(",{}", column.name);
  file.write("\n");
}

void TraceWriter::observe(const Step& step) {
  row_.clear();
  const fmt::appender out(row_);
  fmt::format_to(out, FMT_COMPILE("{}"), step.organism.age() - 1);
  for (const auto values : {step.stimulus.inputs, step.organism.outputs()})
    for (const float value : values) fmt::format_to(out, FMT_COMPILE(",{}"), value);
  row_.push_back(',');
  if (step.reward) fmt::format_to(out, FMT_COMPILE("{}"), *step.reward);
  fmt::format_to(out, FMT_COMPILE(",{},{}"), step.organism.neurons(), step.organism.synapses());
  if (!extra_.empty()) {
    const Snapshot snapshot = step.organism.snapshot();
    for (const Column& column : extra_) {
      row_.push_back(',');
      if (const std::optional<float> value = column.read(snapshot))
        fmt::format_to(out, FMT_COMPILE("{}"), *value);
    }
  }
  row_.push_back('\n');
  file_.write({row_.data(), row_.size()});
}

void writeState(OutputFile& file, const Snapshot& snapshot) {
  const char* separator = "";
  file.write(R"({"version": 1, "cells": [)");
  for (const auto& [id, position, type, activation] : snapshot.cells) {
    file.print(
        "{}\n"
        R"({{"id": {}, "x": {}, "y": {}, "type": "{}", "activation": {}}})",
        std::exchange(separator, ","), id, position.x, position.y, spell(type), activation);
  }
  separator = "";
  file.write("],\n\"synapses\": [");
  for (const auto& [from, to, weight] : snapshot.synapses)
    file.print(
        "{}\n"
        R"({{"from": {}, "to": {}, "weight": {}}})",
        std::exchange(separator, ","), from, to, weight);
  file.write("]}\n");
}

std::string pathCell(std::string path) {
  if (path.find_first_of("=+-@\t\r") == 0) path.insert(0, "./");
  if (path.find_first_of(",\"\r\n") == std::string::npos) return path;
  std::string quoted = "\"";
  for (const char c : path) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace neurula
