#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <ranges>
#include <set>
#include <string>

#include "support/files.hpp"

namespace neurula {

/// The file that makes a folder an experiment: runs of one search that differ only in their seeds. What the
/// search is stands in the runs' own stores. Each function throws `Error`.
struct ExperimentManifest {
  static constexpr uint32_t kMostRuns = 1000;

  Path folder;
  uint64_t firstSeed = 0;
  uint32_t runs = 0;
  uint64_t maxLives = 0;
  /// By file name, the checksums of what the experiment has written there. Any other content is the user's.
  std::map<std::string, std::set<std::string>> tables;

  static bool isIn(const Path& folder);
  static ExperimentManifest read(const Path& folder);
  void write() const;

  auto seeds() const { return std::views::iota(firstSeed, firstSeed + runs); }
  Path folderOf(uint64_t seed) const;
  /// The store of the first run that has one.
  std::optional<Path> firstStore() const;

  /// Writes `STEM.csv`, and returns its path. A file that the experiment did not write, or that has been
  /// edited since, is never replaced: the table then goes to `STEM-2.csv`, or the next such name.
  Path writeTable(const std::string& stem, const std::string& text);
};

}  // namespace neurula
