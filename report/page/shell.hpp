// What the pages of both models share.
#pragma once

#include <nlohmann/json.hpp>

#include "report/page/page.hpp"

namespace neurula::page {

using Json = nlohmann::json;

/// The end of a text that is too long for a page.
std::string shortened(std::string_view text);

Json describeGene(const GenomeText::Gene& gene, uint32_t cells, uint32_t firstStep, uint32_t lastStep);

/// Writes a page, whose data is a JSON object. Its member `about` gets the title and the search. `members`
/// are its others, each after a comma. `script` is a model's own, which follows the shared one.
void writeShell(OutputFile& file, const Contents& contents, Json about, std::string_view members,
                std::string_view script);

}  // namespace neurula::page
