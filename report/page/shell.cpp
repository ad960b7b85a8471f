#include "report/page/shell.hpp"

#include <zlib.h>

#include <cereal/external/base64.hpp>
#include <new>

#include "report/page/search_json.hpp"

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
#include <embedded/data.js.inc>
#include <embedded/elements.js.inc>
#include <embedded/scales.js.inc>
#include <embedded/figure.js.inc>
#include <embedded/line_chart.js.inc>
#include <embedded/tracks.js.inc>
#include <embedded/gestures.js.inc>
#include <embedded/player.js.inc>
#include <embedded/lineage.js.inc>
#include <embedded/holdout.js.inc>
#include <embedded/elites.js.inc>
#include <embedded/search.js.inc>
#include <embedded/heading.js.inc>
    // clang-format on
    ;

/// Deflated, and then in Base64. Frames repeat each other, so that makes a page about ten times smaller. No
/// text in it can end the element that it stands in.
std::string pack(std::string_view json) {
  constexpr int kEffort = 5;
  uLongf size = compressBound(json.size());
  std::vector<Bytef> deflated(size);
  if (compress2(deflated.data(), &size, reinterpret_cast<const Bytef*>(json.data()), json.size(), kEffort) !=
      Z_OK)
    throw std::bad_alloc();
  return cereal::base64::encode(deflated.data(), size);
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

void writeShell(OutputFile& file, const Contents& contents, Json about, std::string_view members,
                std::string_view script) {
  about["title"] = contents.title;
  if (contents.search != nullptr) about["search"] = describeSearch(*contents.search);
  const std::string data =
      fmt::format(R"({{"about":{}{}}})", about.dump(-1, ' ', false, Json::error_handler_t::replace), members);
  file.print("{}<style>\n{}</style>\n", kHead, kStyle);
  file.print("<script type=\"text/plain\" id=\"data\">{}</script>\n", pack(data));
  file.print("<script type=\"module\">\n{}const DATA = await readData();\n{}</script>\n", kSharedScript,
             script);
}

void writeSearchAlone(OutputFile& file, const Contents& contents) {
  writeShell(file, contents, Json::object(), "", "showPage(DATA.about);\n");
}

}  // namespace neurula::page
