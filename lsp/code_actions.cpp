#include "compiler/check/lints/fixes.hpp"
#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

constexpr std::string_view kQuickFix = "quickfix";
constexpr std::string_view kFixAll = "source.fixAll";

/// A comment that allows the warning, on a line of its own above the statement.
Edit allowance(const syntax::Tree& file, const Diagnostic& warning) {
  const auto statement = std::ranges::upper_bound(file.statements, warning.span.begin, {},
                                                  [](const auto& each) { return spanOf(each).end; });
  const uint32_t start = statement == file.statements.end()
                             ? warning.span.begin
                             : std::min(warning.span.begin, spanOf(*statement).begin);
  const uint32_t line = file.source->line(file.source->lineOf(start)).begin;
  return {{line, line}, fmt::format("# allow: {}{}", info(warning.code).name, file.source->lineEnd())};
}

/// Collects the actions for one request.
class ActionList {
 public:
  explicit ActionList(const Query& query) : query_(query), source_(query.analysis.file().source) {}

  Json run() && {
    if (isWanted(kQuickFix, true)) addQuickFixes();
    if (isWanted(kFixAll, false)) addFixAll();
    return std::move(actions_);
  }

 private:
  bool isWanted(std::string_view kind, bool byDefault) const {
    const Json only = query_.params.value("/context/only"_json_pointer, Json());
    if (!only.is_array()) return byDefault;
    return std::ranges::any_of(
        only, [&](const Json& prefix) { return kind.starts_with(prefix.get<std::string>()); });
  }

  void add(const std::string& title, std::string_view kind, std::span<const Edit> edits,
           const Diagnostic* resolved = nullptr) {
    Json edit;
    Json& list = edit["changes"][query_.analysis.uri] = Json::array();
    for (const Edit& each : edits) list.push_back(query_.textEdit(each));
    if (query_.client.codeActionLiterals) {
      Json& action = actions_.emplace_back(Json{{"title", title}, {"kind", kind}, {"edit", edit}});
      if (resolved != nullptr) action["diagnostics"] = Json::array({toJson(query_, *resolved)});
    } else if (query_.client.appliesEdits) {
      const Json request{{"label", title}, {"edit", edit}};
      actions_.push_back(
          {{"title", title}, {"command", kApplyEditCommand}, {"arguments", Json::array({request})}});
    }
  }

  /// Nothing where a world that may name the file's genes cannot be read.
  std::optional<std::vector<Dependent>> dependents() const {
    try {
      return query_.workspace.dependentsOf(*source_);
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  /// Whether the removal leaves other genomes and the worlds' `needs` as they are. Each answer costs an
  /// analysis of them, so past a budget it is no.
  bool isHarmless(const Fix& removal) {
    constexpr size_t kBudgetInBytes = size_t{4} << 20;
    if (!std::exchange(searched_, true))
      if (auto found = dependents()) guard_.emplace(source_, &query_.workspace, std::move(*found));
    if (!guard_ || bytesAnalysed_ > kBudgetInBytes) return false;
    bytesAnalysed_ += guard_->cost();
    return guard_->allows(applyEdits(source_->text(), removal.edits));
  }

  void addQuickFixes() {
    constexpr size_t kMaxDiagnostics = 50;
    const Span asked = query_.analysis.positions.spanOf(query_.params.at("range"));
    const auto isAsked = [&](const Diagnostic& each) {
      return each.source == source_ && each.span.end >= asked.begin && each.span.begin <= asked.end;
    };
    for (const Diagnostic& diagnostic : query_.analysis.module.diagnostics | std::views::filter(isAsked) |
                                            std::views::take(kMaxDiagnostics)) {
      if (diagnostic.fix && (!isDeadCode(diagnostic.code) || isHarmless(*diagnostic.fix)))
        add(diagnostic.fix->title, kQuickFix, diagnostic.fix->edits, &diagnostic);
      if (!diagnostic.isError() && diagnostic.code != Code::UnknownLint)
        add(fmt::format("Allow {} here", info(diagnostic.code).name), kQuickFix,
            std::array{allowance(query_.analysis.file(), diagnostic)}, &diagnostic);
    }
  }

  void addFixAll() {
    std::optional<std::vector<Dependent>> found = dependents();
    if (!found) return;
    const Edit whole{{0, static_cast<uint32_t>(source_->text().size())},
                     applySafeFixes(source_, &query_.workspace, std::move(*found))};
    if (whole.replacement != source_->text())
      add("Apply every fix that keeps behaviour", kFixAll, std::array{whole});
  }

  const Query& query_;
  SourcePtr source_;
  Json actions_ = Json::array();
  bool searched_ = false;  ///< For dependents, which is put off until a removal is to be offered.
  std::optional<DependentsGuard> guard_;
  size_t bytesAnalysed_ = 0;
};

}  // namespace

Json codeActions(const Query& query) { return ActionList(query).run(); }

}  // namespace neurula::lsp
