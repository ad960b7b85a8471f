#include "compiler/syntax/recovery.hpp"

#include <fmt/format.h>
#include <grammar/Genome.h>

#include "compiler/syntax/scanner.hpp"
#include "support/text.hpp"

namespace neurula::syntax {
namespace {

using grammar::Genome;
using enum TokenType;

constexpr std::string_view kGeneForms = "a gene is `C: atoms E: commands`, or `atoms -> commands`";

constexpr bool startsStatement(TokenType type) {
  return type == TokenType::Gene || type == TokenType::Let || type == TokenType::Model ||
         type == TokenType::Use || type == Condition || type == ArrowLine;
}

/// Tokens that can neither start an item nor end a list of them.
constexpr bool isStray(TokenType type) {
  return type == Number || type == Receptor || type == String || type == Open || type == Close ||
         type == Star || type == Equals;
}

}  // namespace

std::string Recovery::found() const {
  if (at(End)) return "the end of the file";
  return at(ArrowLine) ? "the start of another gene" : quote(tree_.text(tokens_.peek()));
}

void Recovery::report(Code code, Span span, std::string message, std::string hint) {
  if (std::exchange(recovering_, true) || tokens_.peek().damaged) return;
  tree_.report(code, span, std::move(message), std::move(hint));
}

void Recovery::reportMissing(std::string_view wanted, std::string hint) {
  const uint32_t gap = tokens_.consumedUpTo();
  const Span next = tokens_.peek().span;
  const bool sameLine = tree_.source->lineOf(next.begin) == tree_.source->lineOf(gap);
  report(Code::MissingToken, sameLine ? next : Span{gap, gap},
         fmt::format("expected {}, but found {}", wanted, found()), std::move(hint));
}

/// Skips the next token and all up to a `]`, if one comes before anything that could start an item or a gene.
bool Recovery::skipThroughBracket() {
  constexpr size_t kReach = 8;
  for (size_t ahead = 0; ahead < kReach; ++ahead) {
    const TokenType type = tokens_.peek(ahead).type;
    if (type == Close) {
      tokens_.seek(tokens_.index() + ahead + 1);
      return true;
    }
    if (ahead > 0 && type == Open) break;
    if (type != Name && type != Comma && !isStray(type)) break;
  }
  return false;
}

bool Recovery::skipToStatement() {
  if (!at(End) && !startsStatement(tokens_.peek().type)) {
    const Span span = tokens_.peek().span;
    if (at(Name)) {
      const auto keyword =
          closest(tree_.text(tokens_.peek()), std::vector<std::string>{"Gene", "let", "model", "use"});
      report(Code::OutsideGene, span, fmt::format("{} belongs to no gene", found()),
             keyword ? fmt::format("did you mean `{}`?", *keyword)
                     : fmt::format("{} with its atoms on one line", kGeneForms));
    } else if (at(Arrow)) {
      report(Code::UnexpectedToken, span, "this arrow stands in a gene that has its commands already",
             "start each gene on a line of its own");
    } else {
      report(Code::UnexpectedToken, span, fmt::format("{} belongs to no gene", found()),
             std::string(kGeneForms));
    }
    while (!at(End) && !startsStatement(tokens_.peek().type)) tokens_.consume();
  }
  return !at(End);
}

void Recovery::sync(antlr4::Parser* parser) {
  if (!isStray(tokens_.peek().type) || parser->getContext()->getRuleIndex() == Genome::RuleItem) return;
  report(Code::UnexpectedToken, tokens_.peek().span,
         fmt::format("expected an atom or a command, but found {}", found()),
         "write each as `EXT`, or with an operand as `ADD[eNT]`");
  while (isStray(tokens_.peek().type))
    if (!at(Open) || !skipThroughBracket()) tokens_.consume();
}

antlr4::Token* Recovery::recoverDivider(std::string_view wanted, TokenType other) {
  reportMissing(wanted, std::string(kGeneForms));
  if (!at(other)) return nullptr;
  tokens_.consume();
  return tokens_.LT(-1);
}

antlr4::Token* Recovery::recoverInline(antlr4::Parser* parser) {
  const antlr4::misc::IntervalSet expected = parser->getExpectedTokens();
  const auto expects = [&](size_t type) { return expected.contains(type); };
  if (expects(Genome::EXPRESSION)) return recoverDivider("`E:`", Arrow);
  if (expects(Genome::ARROW)) return recoverDivider("`->`", Expression);
  if (expects(Genome::CLOSE)) {
    reportMissing("`]`", "an operation takes one operand, as in `ADD[eNT]`");
    skipThroughBracket();
    return nullptr;
  }
  switch (parser->getContext()->getRuleIndex()) {
    case Genome::RuleGene:
      reportMissing("a label", "write a number or a name after `Gene`, or leave `Gene` out");
      break;
    case Genome::RuleModelChoice: reportMissing("a model's name", modelHint()); break;
    case Genome::RuleInclusion:
      reportMissing("a file's name in quotes", "write it as `use \"latch.genome\"`");
      break;
    case Genome::RuleBinding:
      reportMissing(expects(Genome::EQUALS) ? "`=`" : "a name", "write it as `let done = ip0`");
      break;
    default:
      if (expects(Genome::RECEPTOR)) {
        reportMissing("an operand", "write one in the brackets, as in `ADD[eNT]`");
      } else if (expects(Genome::NAME)) {
        reportMissing("a range", "only a cone has a second operand, as in `GDR[axis, 5]`");
        skipThroughBracket();
      } else {
        reportMissing("a count", "write it as `EXT*8`");
      }
  }
  return nullptr;
}

// The grammar's one choice that `sync` cannot mend is that of a gene's form, after its label.
void Recovery::reportError(antlr4::Parser* /*parser*/, const antlr4::RecognitionException& /*error*/) {
  reportMissing("`C:` or the gene's atoms", std::string(kGeneForms));
}

void Recovery::recover(antlr4::Parser* /*parser*/, std::exception_ptr /*error*/) { skipToStatement(); }

}  // namespace neurula::syntax
