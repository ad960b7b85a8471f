#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {

void beyondPaper(Context& context) {
  const syntax::Tree& file = context.module.root();
  const auto warn = [&](Span span, std::string_view what, std::string hint) {
    context.warn(Code::BeyondPaper, span, fmt::format("the paper's notation has no {}", what),
                 std::move(hint));
  };
  for (const Module::Mention& mention : context.module.mentions) {
    if (mention.file != &file || !mention.value || mention.defines) continue;
    if (mention.isGain) {
      warn(mention.span, "gains", "write the command out several times, or scale its condition");
    } else if (mention.isRange) {
      warn(mention.span, "ranges", "let the cone climb to a cell type of its own");
    } else if (mention.value->is(ir::Kind::Number)) {
      warn(mention.span, "numbers", "make the level from a substrate");
    }
    if (mention.followsAt)
      warn(mention.span, "receptors", "have those cells send a transmitter of their own, and read that");
    if (mention.value->is(ir::Kind::Activation))
      warn(mention.span, "`act`", "keep a copy in a protein, made by the genes that excite");
    if (mention.value == ir::kBodyAxis)
      warn(mention.span, "`axis`", "use the gradient of a sensor's protein");
  }
  for (const syntax::Item& item : file.items) {
    if (item.count.isValid()) warn(item.span, "repeats", "write the command out each time");
    if (const auto op = ir::parseOperation(file.text(item.operation)); op && !info(*op).isInPaper)
      warn(item.span, fmt::format("`{}`", info(*op).spelling),
           op == ir::Op::Giv ? "give the daughter a type of her own" : "its cells neither die nor move");
  }
  for (const syntax::Statement& statement : file.statements)
    if (const auto* use = std::get_if<syntax::Use>(&statement))
      warn(use->span, "`use`", "copy that file's genes here");
}

}  // namespace neurula::lints
