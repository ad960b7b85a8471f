#pragma once

#include "compiler/check/checker.hpp"
#include "lsp/positions.hpp"
#include "support/error.hpp"

namespace neurula::lsp {

/// All that is known of one version of a TOML document.
struct WorldAnalysis {
  struct Finding {
    Span span;
    std::string message;
    bool isError;
  };

  /// Whether a document is TOML, and so no genome.
  static bool isFor(const Source& source);
  /// The genome whose world it would be.
  static Path genomeBeside(const Source& source);

  WorldAnalysis(SourcePtr itsSource, const FileProvider& files);

  SourcePtr source;
  Positions positions;
  /// False for another program's TOML file, which gets no findings and no answers. A world has a genome
  /// beside it, starts with a key of worlds, or is still empty.
  bool isWorld = false;
  std::vector<Finding> findings;
};

}  // namespace neurula::lsp
