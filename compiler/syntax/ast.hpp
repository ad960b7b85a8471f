// A genome file as written. Every part is a span of the source, and is empty where an error left it out.
#pragma once

#include <algorithm>
#include <variant>

#include "compiler/syntax/diagnostic.hpp"
#include "support/text.hpp"

namespace neurula::syntax {

/// In the order of the tokens in grammar/Genome.g4.
// clang-format off
enum class TokenType : uint8_t {
  End, Name, Number, Receptor, String, Gene, Let, Model, Use, Condition, Expression, Arrow, ArrowLine,
  Open, Close, Comma, Star, Equals,
};
// clang-format on

struct Token {
  TokenType type = TokenType::End;
  bool damaged = false;  ///< It holds a character that has been reported.
  Span span;

  /// Whether it is there and can be looked up.
  bool isValid() const { return !span.empty() && !damaged; }
};

/// An atom or a command, such as `EXT[2]*3` or `GDR[axis, 5]`.
struct Item {
  Span span;
  Token operation;
  Token operand;
  Token range;
  Token count;
  bool bracketed = false;
};

struct Gene {
  Span span;
  Token label;
  bool hasArrow = false;
  /// Whether a syntax error leaves it unclear which of its items are atoms and which are commands.
  bool dividerUnclear = false;
  Span condition;  ///< `C:`
  Span divider;    ///< `E:` or the arrow.
  // Positions in the tree's items:
  uint32_t firstAtom = 0;
  uint32_t firstCommand = 0;
  uint32_t end = 0;
};

struct Let {
  Span span;
  Token name;
  Token value;
};

struct Use {
  Span span;
  Token path;  ///< With its quotes.
};

struct Model {
  Span span;
  Token name;
};

using Statement = std::variant<Gene, Let, Use, Model>;

inline Span spanOf(const Statement& statement) {
  return std::visit([](const auto& node) { return node.span; }, statement);
}

/// One parsed file.
struct Tree {
  SourcePtr source;
  std::vector<Token> tokens;  ///< The last is `End`.
  std::vector<Span> comments;
  std::vector<Statement> statements;
  std::vector<Item> items;
  std::vector<Diagnostic> errors;

  std::string_view text(const Token& token) const { return source->text(token.span); }
  /// The name after a receptor's `@`. Any other token is returned as it is.
  Token withoutAt(Token token) const {
    if (token.type != TokenType::Receptor) return token;
    const std::string_view written = text(token);
    const auto length = std::find_if_not(written.rbegin(), written.rend(), continuesName) - written.rbegin();
    return {TokenType::Name, token.damaged, {static_cast<uint32_t>(token.span.end - length), token.span.end}};
  }
  std::span<const Item> atomsOf(const Gene& gene) const {
    return std::span(items).subspan(gene.firstAtom, gene.firstCommand - gene.firstAtom);
  }
  std::span<const Item> commandsOf(const Gene& gene) const {
    return std::span(items).subspan(gene.firstCommand, gene.end - gene.firstCommand);
  }

  void report(Code code, Span span, std::string message, std::string hint = {}) {
    addError(errors, {code, source, span, std::move(message), std::move(hint)});
  }
};

}  // namespace neurula::syntax
