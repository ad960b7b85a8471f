// What the pages of both models share.
#pragma once

#include <nlohmann/json.hpp>

#include "report/page/page.hpp"

namespace neurula::page {

using Json = nlohmann::json;

/// The end of a text that is too long for a page.
std::string shortened(std::string_view text);

Json describeGene(const GenomeText::Gene& gene, uint32_t cells, uint32_t firstStep, uint32_t lastStep);

/// Writes a page up to the member `about` of its data, to which it adds the title and the search.
void openPage(OutputFile& file, const Contents& contents, Json about);
/// Ends the data, after any further members, and adds a model's own script to the shared one.
void closePage(OutputFile& file, std::string_view script);

}  // namespace neurula::page
