#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "support/source.hpp"

namespace neurula {

enum class Severity : uint8_t { Error, Warning };

enum class Code : uint8_t {
#define NEURULA_DIAGNOSTIC(Name, ...) Name,
#include "compiler/syntax/diagnostics.def"
};

struct DiagnosticKind {
  std::string_view name;  ///< Stable: scripts and comments refer to it.
  Severity severity;
  std::string_view explanation;
  std::string_view example;  ///< A genome that has this diagnostic, or empty where none would fit on a page.
};

/// In the order of `Code`.
std::span<const DiagnosticKind> diagnosticKinds();
inline const DiagnosticKind& info(Code code) { return diagnosticKinds()[static_cast<size_t>(code)]; }

struct Edit {
  Span span;
  std::string replacement;
};

/// Edits to one file that resolve a diagnostic.
struct Fix {
  std::string title;
  std::vector<Edit> edits;
  bool keepsBehaviour = false;  ///< Whether `check --fix` may apply it unasked.
};

/// An error or a warning, as the terminal, JSON output and the editor all show it.
struct Diagnostic {
  Code code;
  SourcePtr source;
  Span span;
  std::string message;  ///< What was seen.
  std::string hint;     ///< What to do about it.
  std::optional<Fix> fix;

  bool isError() const { return info(code).severity == Severity::Error; }
  std::string_view severityName() const { return isError() ? "error" : "warning"; }
};

/// Adds an error, unless the list is full. Its last entry then says so.
void addError(std::vector<Diagnostic>& errors, Diagnostic error);

bool hasErrors(std::span<const Diagnostic> diagnostics);

/// The message with its place, its source line and its hint.
std::string render(const Diagnostic& diagnostic);

/// The reference page, in Markdown.
std::string diagnosticsReference();

}  // namespace neurula
