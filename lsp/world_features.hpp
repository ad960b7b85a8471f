// The answers to requests about a world file.
#pragma once

#include "lsp/world_analysis.hpp"
#include "runtime/world/world_keys.hpp"

namespace neurula::lsp {

/// The keys that can stand in the table with this path from a file's root, those of the models' own tables
/// too.
std::vector<WorldKey> keysAt(std::span<const std::string> path);

Json worldDiagnostics(const WorldAnalysis& analysis);
/// Null for a method that only genomes have.
Json answerForWorld(std::string_view method, const WorldAnalysis& analysis, const ClientCapabilities& client,
                    const Json& params);

}  // namespace neurula::lsp
