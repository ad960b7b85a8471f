#include "compiler/check/lints/context.hpp"

#include <algorithm>

namespace neurula::lints {

// Every atom is monotonic in both of its arguments, so the extremes are at the corners.
Bounds Bounds::after(ir::Op op, Bounds x) const {
  const auto [least, most] = std::minmax({applyAtom(op, low, x.low), applyAtom(op, low, x.high),
                                          applyAtom(op, high, x.low), applyAtom(op, high, x.high)});
  return {least, most};
}

Context::Context(const Module& itsModule)
    : module(itsModule),
      facts(module.genome),
      usage(module.genome, facts, ir::Observed::State),
      whole_(!hasErrors(module.diagnostics)) {
  for (uint32_t index = 0; index < module.genes.size(); ++index) {
    if (module.genes[index].file == &module.root() && !module.genes[index].damaged) genes_.push_back(index);
    if (facts.expressedIn(index) == 0) continue;
    const ir::Gene gene = module.genome[index];
    for (const ir::Item command : gene.commands) {
      if (!usage.matters(command)) continue;
      namedByLiveGenes_.include(command.operand);
      for (const ir::Item atom : gene.atoms) namedByLiveGenes_.include(atom.operand);
    }
  }
}

Bounds Context::boundsOf(uint32_t gene, ir::Contexts contexts) const {
  const float start = module.genome[gene].start();
  Bounds value{start, start};
  bool guarded = false;
  for (const auto& [op, operand, range] : module.genome[gene].atoms) {
    const ir::Role role = info(op).role;
    if (role == ir::Role::IdleAtom) continue;
    const ir::Range known = role == ir::Role::TypeGuard ? facts.membership(operand) : facts.level(operand);
    std::optional<float> level = whole_ ? known.constantIn(contexts) : std::nullopt;
    if (operand.is(ir::Kind::Number)) level = operand.value();
    if (role == ir::Role::Arithmetic) {
      value = value.after(op, level ? Bounds{*level, *level} : Bounds{});
    } else {
      guarded |= level != (info(op).combiner == ir::Combiner::IfAny ? 1 : 0);
    }
  }
  return {guarded ? 0 : value.low, value.high};
}

Diagnostic& Context::warn(Code code, Span span, std::string message, std::string hint) {
  return warnings_.emplace_back(
      Diagnostic{code, module.root().source, span, std::move(message), std::move(hint)});
}

Fix Context::removal(std::string title, Span span) const {
  const Source& source = *module.root().source;
  const std::string_view text = source.text();
  const uint32_t lastLine = source.lineOf(span.end);
  Span wide = span;
  while (wide.begin > 0 && (text[wide.begin - 1] == ' ' || text[wide.begin - 1] == '\t')) --wide.begin;
  while (wide.end < text.size() && (text[wide.end] == ' ' || text[wide.end] == '\t' || text[wide.end] == ','))
    ++wide.end;
  const bool startsLine = wide.begin == source.line(source.lineOf(span.begin)).begin;
  const bool endsLine = wide.end == source.line(lastLine).end;
  if (startsLine && endsLine)
    wide.end = lastLine + 1 < source.lineCount() ? source.line(lastLine + 1).begin : wide.end;
  if (!endsLine) wide.begin = span.begin;

  std::string comments;
  const std::vector<Span>& all = module.root().comments;
  for (auto comment = std::ranges::lower_bound(all, span.begin, {}, &Span::begin);
       comment != all.end() && comment->begin < span.end; ++comment)
    comments.append(source.text({comment->begin, source.line(source.lineOf(comment->begin) + 1).begin}));
  return {std::move(title), {{wide, comments}}, true};
}

Fix Context::geneRemoval(uint32_t gene) const {
  Fix fix = removal("Remove this gene", module.genes[gene].syntax->span);
  fix.keepsBehaviour =
      peripheryStaysWithout(module.genome[gene].atoms) && peripheryStaysWithout(module.genome[gene].commands);
  return fix;
}

bool Context::peripheryStaysWithout(std::span<const ir::Item> items) const {
  return !traitsOf(facts.model()).genomeSizesPeriphery ||
         std::ranges::all_of(items, [&](ir::Item item) { return namedByLiveGenes_.has(item.operand); });
}

}  // namespace neurula::lints
