#pragma once

#include "runtime/lattice_life/life.hpp"
#include "support/files.hpp"

namespace neurula {

/// An organism in mid-life, as docs/inspecting.md describes its file.
struct SavedLife {
  static constexpr int kVersion = 1;

  uint64_t seed = 0;
  OrganismState state;
  TaskPosition position;

  std::string toText(const ir::Genome& genome, const LatticeWorld& world) const;

  /// Throws `Error` where the file is damaged, or is of another genome or tissue. Unless `world` has the task
  /// that was under way, with steps still to go, the position is at the start.
  static SavedLife read(const Path& path, const ir::Genome& genome, const LatticeWorld& world);
  /// The same, with `name` for messages to call the text by.
  static SavedLife parse(std::string_view text, const std::string& name, const ir::Genome& genome,
                         const LatticeWorld& world);
};

}  // namespace neurula
