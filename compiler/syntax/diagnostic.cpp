#include "compiler/syntax/diagnostic.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/error.hpp"

namespace neurula {

std::span<const DiagnosticKind> diagnosticKinds() {
  static constexpr std::array kKinds{
#define NEURULA_DIAGNOSTIC(Name, name, severity, explanation, example) \
  DiagnosticKind{name, Severity::severity, explanation, example},
#include "compiler/syntax/diagnostics.def"
  };
  return kKinds;
}

void addError(std::vector<Diagnostic>& errors, Diagnostic error) {
  constexpr size_t kMaxErrors = 100'000;
  if (errors.size() > kMaxErrors) return;
  if (errors.size() == kMaxErrors)
    error = {Code::OverLimit, error.source, error.span,
             "there are over 100,000 errors, and the rest are left out", "is this a genome?"};
  errors.push_back(std::move(error));
}

bool hasErrors(std::span<const Diagnostic> diagnostics) {
  return std::ranges::any_of(diagnostics, &Diagnostic::isError);
}

std::string render(const Diagnostic& diagnostic) {
  const std::string heading =
      fmt::format("{}[{}]: {}", diagnostic.severityName(), info(diagnostic.code).name, diagnostic.message);
  return locatedMessage(*diagnostic.source, diagnostic.span, heading, diagnostic.hint);
}

std::string diagnosticsReference() {
  std::string page = R"(# Diagnostics

`neurula check` finds the mistakes in a genome, and gives each a code that you can look up here. Save this as `typo.genome`:

```genome
NOC -> DNF[NT1]
```

```sh
neurula check typo.genome   # fails
```

```text
typo.genome:1:8: error[unknown-operation]: ...
      = did you mean `DFN`?
```

A genome with an error cannot be run. One with a warning can, but probably does not do what you meant. The
[command line](command-line.md#check-and-fmt) says how to fix or allow a warning. `./dev regenerate` writes this page from
`compiler/syntax/diagnostics.def`.
)";
  for (const Severity severity : {Severity::Error, Severity::Warning}) {
    std::string section;
    for (const DiagnosticKind& kind : diagnosticKinds()) {
      if (kind.severity != severity) continue;
      section += fmt::format("\n### {}\n\n{}\n", kind.name, kind.explanation);
      if (!kind.example.empty()) section += fmt::format("\n```\n{}\n```\n", kind.example);
    }
    if (!section.empty())
      page += fmt::format("\n## {}\n{}", severity == Severity::Error ? "Errors" : "Warnings", section);
  }
  return page;
}

}  // namespace neurula
