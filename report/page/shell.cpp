#include "report/page/shell.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kHead =
#include <embedded/head.html.inc>
    ;
constexpr std::string_view kStyle =
#include <embedded/style.css.inc>
    ;
constexpr std::string_view kSharedScript =
// clang-format off
#include <embedded/common.js.inc>
#include <embedded/widgets.js.inc>
#include <embedded/search.js.inc>
    // clang-format on
    ;

Json describeSearch(const SearchStory& story) {
  constexpr size_t kMostRounds = 1500;
  Json search{{"ending", story.ending}, {"rounds", Json::array()}, {"lineage", Json::array()}};
  const size_t stride = story.rounds.size() / kMostRounds + 1;
  for (size_t index = 0; index < story.rounds.size(); ++index) {
    const auto& [lives, best, mean, diversity] = story.rounds[index];
    if (index < kMostRounds / 10 || index % stride == 0 || index + 1 == story.rounds.size())
      search["rounds"].push_back(
          {{"lives", lives}, {"best", best}, {"mean", mean}, {"diversity", diversity}});
  }
  for (const auto& [epoch, island, genes, omitted, fitness, changes] : story.lineage)
    search["lineage"].push_back({{"epoch", epoch},
                                 {"island", island},
                                 {"genes", genes},
                                 {"omittedBefore", omitted},
                                 {"fitness", fitness},
                                 {"changes", changes}});
  return search;
}

/// With no `<` in it, no text can end the element that it stands in.
void writeInert(OutputFile& file, const Json& json) {
  for (const char c : json.dump(-1, ' ', false, Json::error_handler_t::replace))
    file.write(c == '<' ? "\\u003c" : std::string_view(&c, 1));
}

}  // namespace

std::string shortened(std::string_view text) {
  constexpr size_t kLongest = 1200;
  return text.size() <= kLongest ? std::string(text)
                                 : fmt::format("…{}", text.substr(text.size() - kLongest));
}

Json describeGene(const GenomeText::Gene& gene, uint32_t cells, uint32_t firstStep, uint32_t lastStep) {
  return {{"name", shortened(gene.name)},     {"formula", shortened(gene.formula)},
          {"source", shortened(gene.source)}, {"cells", cells},
          {"firstStep", firstStep},           {"lastStep", lastStep}};
}

void openPage(OutputFile& file, const Contents& contents, Json about) {
  about["title"] = contents.title;
  if (contents.search) about["search"] = describeSearch(*contents.search);
  file.print("{}<style>\n{}</style>\n", kHead, kStyle);
  file.write(R"(<script type="application/json" id="data">{"about":)");
  writeInert(file, about);
}

void closePage(OutputFile& file, std::string_view script) {
  file.print("}}</script>\n<script>\n{}{}</script>\n", kSharedScript, script);
}

void writeSearchAlone(OutputFile& file, const Contents& contents) {
  openPage(file, contents, Json::object());
  closePage(file, "document.body.append(...heading(readData().about));\n");
}

}  // namespace neurula::page
