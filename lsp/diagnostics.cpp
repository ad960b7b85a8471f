#include "compiler/check/lints/lint.hpp"
#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

/// An editor shows no more, and sending more would only delay these.
constexpr size_t kMostPublished = 2000;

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
  const bool isDead = diagnostic.code == Code::NeverExpressed || diagnostic.code == Code::NoEffect ||
                      diagnostic.code == Code::UnusedName;
  if (isDead && query.client.diagnosticTags) object["tags"] = Json::array({kUnnecessaryTag});
  return object;
}

Json note(const Query& query, Severity severity, const std::string& message) {
  return {{"range", query.range({})}, {"severity", severity}, {"source", "neurula"}, {"message", message}};
}

Json action(const Query& query, const std::string& title, std::string_view kind,
            std::span<const Edit> edits) {
  Json changes;
  Json& list = changes[query.analysis.uri] = Json::array();
  for (const Edit& edit : edits) list.push_back(query.textEdit(edit));
  return {{"title", title}, {"kind", kind}, {"edit", {{"changes", std::move(changes)}}}};
}

/// A comment on a line of its own above the statement.
Edit allowance(const syntax::Tree& file, const Diagnostic& warning) {
  const auto statement = std::ranges::upper_bound(file.statements, warning.span.begin, {},
                                                  [](const auto& each) { return spanOf(each).end; });
  const uint32_t start = statement == file.statements.end()
                             ? warning.span.begin
                             : std::min(warning.span.begin, spanOf(*statement).begin);
  const uint32_t line = file.source->line(file.source->lineOf(start)).begin;
  return {{line, line}, fmt::format("# allow: {}{}", info(warning.code).name, file.source->lineEnd())};
}

bool wants(const Query& query, std::string_view kind, bool unasked) {
  const Json only = query.params.value("/context/only"_json_pointer, Json());
  return only.is_array()
             ? std::ranges::any_of(
                   only, [&](const Json& prefix) { return kind.starts_with(prefix.get<std::string>()); })
             : unasked;
}

}  // namespace

Json diagnostics(const Query& query) {
  const std::vector<Diagnostic>& all = query.analysis.module.diagnostics;
  Json list = Json::array();
  for (const bool errors : {true, false})
    for (const Diagnostic& diagnostic : all)
      if (diagnostic.isError() == errors && list.size() < kMostPublished)
        list.push_back(toJson(query, diagnostic));
  if (all.size() > kMostPublished)
    list.push_back(note(query, kInformation,
                        fmt::format("{} more are not shown; `neurula check` lists them all",
                                    withCommas(all.size() - kMostPublished))));
  if (!query.analysis.worldError.empty())
    list.push_back(note(query, kError, "its world cannot be used: " + query.analysis.worldError));
  return list;
}

Json codeActions(const Query& query) {
  constexpr size_t kMostActions = 100;
  constexpr std::string_view kFixAll = "source.fixAll";
  Json actions = Json::array();
  const syntax::Tree& file = query.analysis.file();
  const Span asked = query.analysis.positions.spanOf(query.params.at("range"));
  for (const Diagnostic& diagnostic : query.analysis.module.diagnostics) {
    if (diagnostic.source != file.source || diagnostic.span.end < asked.begin ||
        diagnostic.span.begin > asked.end)
      continue;
    if (actions.size() >= kMostActions || !wants(query, "quickfix", true)) break;
    const auto offer = [&](const std::string& title, std::span<const Edit> edits) {
      actions.emplace_back(action(query, title, "quickfix", edits))["diagnostics"] =
          Json::array({toJson(query, diagnostic)});
    };
    if (diagnostic.fix) offer(diagnostic.fix->title, diagnostic.fix->edits);
    if (!diagnostic.isError() && diagnostic.code != Code::UnknownLint)
      offer(fmt::format("Allow {} here", info(diagnostic.code).name),
            std::array{allowance(file, diagnostic)});
  }
  // What looks dead in a file may be there for those that use it.
  if (wants(query, kFixAll, false) &&
      query.workspace.usersOf({query.workspace.identify(file.source->name())}).size() == 1) {
    const Edit whole{{0, static_cast<uint32_t>(file.source->text().size())},
                     applySafeFixes(file.source, &query.workspace)};
    if (whole.replacement != file.source->text())
      actions.push_back(action(query, "Apply every fix that keeps behaviour", kFixAll, std::array{whole}));
  }
  return actions;
}

}  // namespace neurula::lsp
