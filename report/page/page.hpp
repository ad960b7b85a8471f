// A self-contained HTML page that plays a life, and tells of the search that found its genome.
#pragma once

#include <map>

#include "report/page/recording.hpp"
#include "runtime/embryo/inspection.hpp"

namespace neurula::page {

/// A genome in its author's words.
struct GenomeText {
  struct Gene {
    std::string name, formula;
    std::string source;  ///< With the comments above it.
  };

  std::vector<Gene> genes;                  ///< At least the first `Sampling::kMostGenes`.
  std::map<ir::Operand, std::string> lets;  ///< A name for each substrate that has one.
};

struct SearchStory {
  struct Round {
    uint64_t lives;
    double best, mean, diversity;
  };
  struct Ancestor {
    uint32_t epoch, island, genes, omittedBefore;
    float fitness;
    std::string changes;
  };

  std::string ending;
  std::vector<Round> rounds;
  std::vector<Ancestor> lineage;
};

struct Contents {
  std::string title;
  uint64_t seed;
  GenomeText genome;
  std::optional<SearchStory> search;
};

/// Each stays under 20 MB. No text in `contents` is ever taken for markup or code.
void writePage(OutputFile& file, const Contents& contents, const Outcome& outcome, Recording& recording);
void writePage(OutputFile& file, const Contents& contents, const embryo::Inspection& life);
void writeSearchAlone(OutputFile& file, const Contents& contents);

}  // namespace neurula::page
