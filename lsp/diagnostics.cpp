#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

/// An editor shows no more, and sending more would only delay these.
constexpr size_t kMaxPublished = 2000;

enum Severity : uint8_t { kError = 1, kWarning = 2, kInformation = 3 };
constexpr int kUnnecessaryTag = 1;

/// A diagnostic in a file that the document uses is shown on the `use` that leads there.
Span spanInDocument(const Module& module, const Diagnostic& diagnostic) {
  const Source* source = diagnostic.source.get();
  Span span = diagnostic.span;
  while (source != module.root().source.get()) {
    const auto inclusion = std::ranges::find(
        module.inclusions, source, [](const Module::Inclusion& each) { return each.used->source.get(); });
    source = inclusion->user->source.get();
    span = inclusion->path;
  }
  return span;
}

Json note(const Query& query, Severity severity, const std::string& message) {
  return {{"range", query.range({})}, {"severity", severity}, {"source", "neurula"}, {"message", message}};
}

}  // namespace

bool isDeadCode(Code code) {
  return code == Code::NeverExpressed || code == Code::NoEffect || code == Code::UnusedName;
}

Json toJson(const Query& query, const Diagnostic& diagnostic) {
  const Module& module = query.analysis.module;
  Json object{{"range", query.range(spanInDocument(module, diagnostic))},
              {"severity", diagnostic.isError() ? kError : kWarning},
              {"code", info(diagnostic.code).name},
              {"source", "neurula"}};
  std::string message = diagnostic.hint.empty() ? diagnostic.message
                                                : fmt::format("{}\n{}", diagnostic.message, diagnostic.hint);
  if (diagnostic.source != module.root().source) {
    message = fmt::format("{}:{}: {}", Path(diagnostic.source->name()).filename().string(),
                          diagnostic.source->locate(diagnostic.span.begin).line, message);
    if (query.client.relatedInformation) {
      const Json location{{"uri", query.workspace.uriOf(*diagnostic.source)},
                          {"range", Positions(diagnostic.source).range(diagnostic.span)}};
      object["relatedInformation"] = Json::array({{{"location", location}, {"message", diagnostic.message}}});
    }
  }
  object["message"] = std::move(message);
  if (isDeadCode(diagnostic.code) && query.client.diagnosticTags)
    object["tags"] = Json::array({kUnnecessaryTag});
  return object;
}

Json diagnostics(const Query& query) {
  const std::vector<Diagnostic>& all = query.analysis.module.diagnostics;
  Json list = Json::array();
  for (const bool errors : {true, false})
    for (const Diagnostic& diagnostic : all)
      if (diagnostic.isError() == errors && list.size() < kMaxPublished)
        list.push_back(toJson(query, diagnostic));
  if (all.size() > kMaxPublished)
    list.push_back(note(query, kInformation,
                        fmt::format("{} more are not shown; `neurula check` lists them all",
                                    withCommas(all.size() - kMaxPublished))));
  if (!query.analysis.worldError.empty())
    list.push_back(note(query, kError, "its world cannot be used: " + query.analysis.worldError));
  return list;
}

}  // namespace neurula::lsp
