// The answers to requests about a document. Each works as well as it can in a file that has errors.
#pragma once

#include "lsp/workspace.hpp"

namespace neurula::lsp {

/// One request, with all that is needed to answer it.
struct Query {
  const Workspace& workspace;
  const ClientCapabilities& client;
  const Analysis& analysis;
  const Json& params;

  uint32_t offset() const { return analysis.positions.offsetOf(params.at("position")); }
  Json range(Span span) const { return analysis.positions.range(span); }
  Json textEdit(const Edit& edit) const {
    return {{"range", range(edit.span)}, {"newText", edit.replacement}};
  }
};

// diagnostics.cpp
Json diagnostics(const Query& query);
Json toJson(const Query& query, const Diagnostic& diagnostic);
/// Whether the diagnostic is about text that does nothing, so that its fix removes that text.
bool isDeadCode(Code code);

// code_actions.cpp
Json codeActions(const Query& query);

// completion.cpp
Json completion(const Query& query);
Json signatureHelp(const Query& query);

// hover.cpp
Json hover(const Query& query);

// navigation.cpp
Json definition(const Query& query);
Json references(const Query& query);
Json highlights(const Query& query);

/// The mentions of one name or substrate in a file.
struct FileMentions {
  SourcePtr source;
  std::map<Span, bool> spans;  ///< With whether each is a name's definition.
};

/// Finds a name wherever it means the same, in the files that this one uses and in those that use them.
struct Occurrences {
  Occurrences(const Query& query, const Module::Mention& mention);

  std::vector<std::shared_ptr<const Module>> modules;
  std::map<std::string, FileMentions> byUri;
};

// rename.cpp
Json prepareRename(const Query& query);
Json rename(const Query& query);

// structure.cpp
Json documentSymbols(const Query& query);
Json foldingRanges(const Query& query);
Json formatting(const Query& query);
Json semanticTokens(const Query& query);
Json semanticLegend();

}  // namespace neurula::lsp
