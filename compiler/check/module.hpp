#pragma once

#include <deque>

#include "compiler/ir/genome.hpp"
#include "compiler/syntax/ast.hpp"

namespace neurula {

/// A checked genome file with all that it uses: its IR, and the way back from the IR to the text.
struct Module {
  static constexpr uint32_t kNoName = ~uint32_t{0};

  /// A name from a `let`.
  struct Name {
    const syntax::Tree* file;
    const syntax::Let* syntax;
    std::optional<ir::Operand> value;  ///< Nothing where the definition has an error.

    std::string_view text() const { return file->text(syntax->name); }
  };

  /// A place where a substrate, a number or a name is written, as an operand or in a `let`.
  struct Mention {
    const syntax::Tree* file;
    Span span;
    std::optional<ir::Operand> value;
    uint32_t name = kNoName;  ///< An index into `names`, where it is written as one.
    bool defines = false;     ///< It is the name that a `let` gives.
    bool followsAt = false;   ///< It is the cell type of a receptor. The `@` is not in its span.
    bool isGain = false;
    bool isRange = false;

    /// The operand that it is part of: the receptor where it follows `@`, and otherwise its value.
    std::optional<ir::Operand> operand() const {
      return value && followsAt && value->is(ir::kCellTypes) ? ir::Operand::receptor(*value) : value;
    }
  };

  /// Where one of the genome's genes is written.
  struct GeneOrigin {
    const syntax::Tree* file;
    const syntax::Gene* syntax;
    bool damaged = false;  ///< It has an error, and so may lack items.
  };

  /// A `use` that names a file of the module. The first to name each is the one that took it in.
  struct Inclusion {
    const syntax::Tree* user;
    Span path;
    const syntax::Tree* used;
  };

  Module() = default;
  Module(Module&&) = default;
  Module& operator=(Module&&) = default;

  std::deque<syntax::Tree> files;  ///< The first is the one that was asked for.
  /// Where there are errors, it lacks the items that have them.
  ir::Genome genome;
  std::vector<GeneOrigin> genes;
  std::vector<const syntax::Item*> items;  ///< For each of the genome's items.
  std::vector<Name> names;
  std::vector<Mention> mentions;
  std::vector<Inclusion> inclusions;
  std::vector<Diagnostic> diagnostics;
  /// Whether it has been checked against a world whose tissue its neurons are meant to fill.
  bool shouldFillTissue = false;

  const syntax::Tree& root() const { return files.front(); }
  const syntax::Item& syntaxOf(const ir::Item& item) const { return *items[genome.indexOf(item)]; }
  void report(const syntax::Tree& file, Code code, Span span, std::string message, std::string hint,
              std::optional<Fix> fix = std::nullopt) {
    addError(diagnostics, {code, file.source, span, std::move(message), std::move(hint), std::move(fix)});
  }
  /// Puts the diagnostics in order of file and place.
  void sortDiagnostics();
};

}  // namespace neurula
