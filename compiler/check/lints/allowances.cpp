#include "compiler/check/lints/allowances.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "support/text.hpp"

namespace neurula::lints {
namespace {

constexpr size_t kWholeFile = ~size_t{0};

/// The statement that holds the offset, or else the first after it.
size_t statementFrom(const syntax::Tree& file, uint32_t offset) {
  return std::ranges::upper_bound(file.statements, offset, {},
                                  [](const auto& statement) { return spanOf(statement).end; }) -
         file.statements.begin();
}

size_t statementOfComment(const syntax::Tree& file, Span comment) {
  const size_t next = statementFrom(file, comment.begin);
  const bool inside = next < file.statements.size() && spanOf(file.statements[next]).begin < comment.begin;
  const bool trails = next > 0 && file.source->lineOf(spanOf(file.statements[next - 1]).end) ==
                                      file.source->lineOf(comment.begin);
  return trails && !inside ? next - 1 : next;
}

bool takePrefix(std::string_view& text, std::string_view prefix) {
  if (!equalsIgnoringCase(text.substr(0, prefix.size()), prefix)) return false;
  text = trim(text.substr(prefix.size()));
  return true;
}

std::optional<Code> findLint(std::string_view name, std::vector<std::string>& names) {
  for (size_t code = 0; code < diagnosticKinds().size(); ++code) {
    const DiagnosticKind& kind = diagnosticKinds()[code];
    if (kind.severity != Severity::Warning) continue;
    if (equalsIgnoringCase(kind.name, name)) return static_cast<Code>(code);
    names.emplace_back(kind.name);
  }
  return std::nullopt;
}

}  // namespace

void applyAllowances(const syntax::Tree& file, std::vector<Diagnostic>& warnings) {
  std::set<std::pair<size_t, Code>> allowed;
  for (const Span comment : file.comments) {
    std::string_view rest = trim(file.source->text(comment).substr(1));
    const bool wholeFile = takePrefix(rest, "allow-file:");
    if (!wholeFile && !takePrefix(rest, "allow:")) continue;
    do {
      const std::string_view name = rest.substr(0, rest.find_first_of(" \t,"));
      const auto begin = static_cast<uint32_t>(name.data() - file.source->text().data());
      std::vector<std::string> known;
      if (const std::optional<Code> code = findLint(name, known)) {
        allowed.emplace(wholeFile ? kWholeFile : statementOfComment(file, comment), *code);
      } else {
        warnings.push_back({Code::UnknownLint,
                            file.source,
                            {begin, static_cast<uint32_t>(begin + name.size())},
                            fmt::format("there is no lint {}", quote(name)),
                            suggestion(name, known)});
      }
      rest = trim(rest.substr(name.size()));
    } while (takePrefix(rest, ","));
  }
  if (allowed.empty()) return;
  for (Diagnostic& warning : warnings) {
    // With its statement gone, an allowance would pass to the next.
    const size_t statement = statementFrom(file, warning.span.begin);
    const auto allowance = allowed.lower_bound({statement, Code{}});
    if (warning.fix && allowance != allowed.end() && allowance->first == statement)
      warning.fix->keepsBehaviour = false;
  }
  std::erase_if(warnings, [&](const Diagnostic& warning) {
    return allowed.contains({kWholeFile, warning.code}) ||
           allowed.contains({statementFrom(file, warning.span.begin), warning.code});
  });
}

}  // namespace neurula::lints
