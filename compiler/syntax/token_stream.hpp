// Hands the scanner's tokens to ANTLR's parser, without copying their text.
#pragma once

#include <CharStream.h>
#include <Token.h>
#include <TokenStream.h>

#include "compiler/syntax/ast.hpp"

namespace neurula::syntax {

class TokenView final : public antlr4::Token {
 public:
  explicit TokenView(const syntax::Token& token) : token_(&token) {}

  /// An empty token for null, which is how recovery leaves one that is missing.
  static syntax::Token unwrap(const antlr4::Token* token) {
    return token == nullptr ? syntax::Token{} : *static_cast<const TokenView*>(token)->token_;
  }

  size_t getType() const override {
    return token_->type == TokenType::End ? EOF : static_cast<size_t>(token_->type);
  }
  size_t getStartIndex() const override { return token_->span.begin; }
  size_t getStopIndex() const override { return token_->span.end - 1; }
  size_t getChannel() const override { return DEFAULT_CHANNEL; }

  // Only ANTLR's own messages need these, and `Recovery` writes all messages itself.
  size_t getTokenIndex() const override { return 0; }
  size_t getLine() const override { return 0; }
  size_t getCharPositionInLine() const override { return 0; }
  std::string getText() const override { return {}; }
  std::string toString() const override { return {}; }
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  antlr4::CharStream* getInputStream() const override { return nullptr; }

 private:
  const syntax::Token* token_;
};

class TokenStream final : public antlr4::TokenStream {
 public:
  explicit TokenStream(std::span<const Token> tokens)
      : tokens_(tokens), views_(tokens.begin(), tokens.end()) {}

  /// Past the end there is the `End` token.
  const Token& peek(size_t ahead = 0) const { return tokens_[std::min(index_ + ahead, tokens_.size() - 1)]; }
  /// Where the last token that was consumed ends.
  uint32_t consumedUpTo() const { return index_ == 0 ? 0 : tokens_[index_ - 1].span.end; }

  void consume() override { seek(index_ + 1); }
  void seek(size_t index) override { index_ = std::min(index, tokens_.size() - 1); }
  size_t index() override { return index_; }
  size_t size() override { return tokens_.size(); }
  size_t LA(ssize_t i) override { return static_cast<TokenView*>(LT(i))->getType(); }
  antlr4::Token* LT(ssize_t k) override { return get(index_ + (k > 0 ? k - 1 : k)); }
  antlr4::Token* get(size_t index) const override { return &views_[std::min(index, tokens_.size() - 1)]; }

  // Only prediction and ANTLR's own messages need these.
  ssize_t mark() override { return 0; }
  void release(ssize_t /*marker*/) override {}
  antlr4::TokenSource* getTokenSource() const override { return nullptr; }
  std::string getSourceName() const override { return {}; }
  std::string getText() override { return {}; }
  std::string getText(const antlr4::misc::Interval& /*interval*/) override { return {}; }
  std::string getText(antlr4::RuleContext* /*context*/) override { return {}; }
  std::string getText(antlr4::Token* /*start*/, antlr4::Token* /*stop*/) override { return {}; }

 private:
  std::span<const Token> tokens_;
  mutable std::vector<TokenView> views_;
  size_t index_ = 0;
};

}  // namespace neurula::syntax
