// A self-contained HTML page that plays a life, and tells of the search that found its genome.
#pragma once

#include <map>
#include <vector>

#include "compiler/ir/operand.hpp"
#include "support/files.hpp"

namespace neurula::page {

/// A genome in its author's words.
struct GenomeText {
  /// A page shows no more genes than this.
  static constexpr uint32_t kMostGenes = 400;

  struct Gene {
    std::string name, formula;
    std::string source;  ///< With the comments above it.
  };

  std::vector<Gene> genes;                  ///< At least the first `kMostGenes`.
  std::map<ir::Operand, std::string> lets;  ///< A name for each substrate that has one.
};

struct SearchStory;

struct Contents {
  std::string title;
  uint64_t seed = 0;
  GenomeText genome;
  const SearchStory* search = nullptr;
  std::string scenario;  ///< Empty for none.
};

/// A page with no life on it. It and each model's page stay under 20 MB, and never take any text in
/// `contents` for markup or code.
void writeSearchAlone(OutputFile& file, const Contents& contents);

}  // namespace neurula::page
