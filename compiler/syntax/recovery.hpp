#pragma once

#include "compiler/syntax/ast.hpp"
// ANTLR undefines EOF, so it comes after the standard library.
#include <ANTLRErrorStrategy.h>

#include "compiler/syntax/token_stream.hpp"

namespace neurula::syntax {

/// Turns each syntax error into one diagnostic in the user's terms, and lets the parser go on within the same
/// gene, so that an editor still sees the rest of it.
class Recovery final : public antlr4::ANTLRErrorStrategy {
 public:
  Recovery(Tree& tree, TokenStream& tokens) : tree_(tree), tokens_(tokens) {}

  /// Reports and skips what stands between statements. Returns whether another follows.
  bool skipToStatement();

  antlr4::Token* recoverInline(antlr4::Parser* parser) override;
  void sync(antlr4::Parser* parser) override;
  void reportError(antlr4::Parser* parser, const antlr4::RecognitionException& error) override;
  void recover(antlr4::Parser* parser, std::exception_ptr error) override;
  void reportMatch(antlr4::Parser* /*parser*/) override { recovering_ = false; }
  void reset(antlr4::Parser* /*parser*/) override { recovering_ = false; }
  bool inErrorRecoveryMode(antlr4::Parser* /*parser*/) override { return recovering_; }

 private:
  bool at(TokenType type) const { return tokens_.peek().type == type; }
  std::string found() const;
  void report(Code code, Span span, std::string message, std::string hint);
  void reportMissing(std::string_view wanted, std::string hint);
  bool skipThroughBracket();
  antlr4::Token* recoverDivider(std::string_view wanted, TokenType other);

  Tree& tree_;
  TokenStream& tokens_;
  /// No token has been matched since the last error, so another error would only repeat it.
  bool recovering_ = false;
};

}  // namespace neurula::syntax
