#include "compiler/syntax/parser.hpp"

#include "compiler/syntax/recovery.hpp"
#include "compiler/syntax/scanner.hpp"
// ANTLR undefines EOF, so it comes after the standard library.
#include <grammar/Genome.h>

namespace neurula::syntax {
namespace {

using grammar::Genome;

static_assert(Genome::NAME == int(TokenType::Name) && Genome::ARROW_LINE == int(TokenType::ArrowLine) &&
              Genome::EQUALS == int(TokenType::Equals));

Token tokenOf(const antlr4::Token* token) { return TokenView::unwrap(token); }

Span spanOf(const antlr4::ParserRuleContext& context) {
  return {tokenOf(context.start).span.begin, tokenOf(context.stop).span.end};
}

/// Runs the generated parser one statement at a time, and copies each into the tree.
class TreeBuilder final : public Genome {
 public:
  TreeBuilder(Tree& tree, TokenStream& tokens)
      : Genome(&tokens), tree_(tree), recovery_(std::make_shared<Recovery>(tree, tokens)) {
    setBuildParseTree(false);  // The grammar labels all that is needed.
    setErrorHandler(recovery_);
  }

  void run() {
    while (recovery_->skipToStatement()) {
      setState(antlr4::atn::ATNState::INVALID_STATE_NUMBER);
      tree_.statements.push_back(convert(*statement()));
      _tracker.reset();
    }
  }

 private:
  Statement convert(const StatementContext& context) {
    const Span span = spanOf(context);
    if (context.let != nullptr) return Let{span, tokenOf(context.let->name), tokenOf(context.let->value)};
    if (context.use != nullptr) return Use{span, tokenOf(context.use->path)};
    if (context.model != nullptr) return Model{span, tokenOf(context.model->name)};

    Gene gene{span, tokenOf(context.body->label)};
    gene.firstAtom = gene.firstCommand = gene.end = tree_.items.size();
    if (const ColumnsContext* form = context.body->columnForm) {
      gene.condition = tokenOf(form->start).span;
      convertBody(gene, *form);
    } else if (context.body->arrowForm != nullptr) {
      gene.hasArrow = true;
      convertBody(gene, *context.body->arrowForm);
    }
    return gene;
  }

  template <class Form>
  void convertBody(Gene& gene, const Form& form) {
    gene.divider = tokenOf(form.divider).span;
    const size_t next = _input->LA(1);
    gene.dividerUnclear = gene.divider.empty() || next == ARROW || next == EXPRESSION;
    gene.firstCommand = convertItems(*form.atoms);
    gene.end = convertItems(*form.commands);
  }

  uint32_t convertItems(const ItemsContext& context) {
    for (const ItemContext* each : context.list) {
      tree_.items.push_back({spanOf(*each), tokenOf(each->operation), tokenOf(each->operand),
                             tokenOf(each->range), tokenOf(each->count), each->open != nullptr});
    }
    return tree_.items.size();
  }

  Tree& tree_;
  std::shared_ptr<Recovery> recovery_;
};

}  // namespace

Tree parse(SourcePtr source) {
  Tree tree{std::move(source)};
  scan(tree);
  TokenStream tokens(tree.tokens);
  TreeBuilder(tree, tokens).run();
  return tree;
}

}  // namespace neurula::syntax
