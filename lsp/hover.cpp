#include <functional>

#include "compiler/check/formula.hpp"
#include "lsp/features.hpp"
#include "lsp/hover_text.hpp"

namespace neurula::lsp {
namespace {

using ir::Op;

/// Names the genes in which an operation that passes the test has this operand.
template <class Test>
std::string genesWith(const Module& module, ir::Operand substrate, Test test) {
  constexpr size_t kMaxNamed = 8;
  std::vector<std::string> names;
  size_t count = 0;
  for (uint32_t index = 0; index < module.genome.size(); ++index) {
    const auto fits = [&](ir::Item item) {
      return item.operand == substrate && test(info(item.op, module.genome.model()));
    };
    if (std::ranges::none_of(module.genome[index].atoms, fits) &&
        std::ranges::none_of(module.genome[index].commands, fits))
      continue;
    if (count++ < kMaxNamed) names.push_back(nameOfGene(module, index));
  }
  if (count > kMaxNamed) names.push_back(fmt::format("and {} more", withCommas(count - kMaxNamed)));
  return fmt::format("{}", fmt::join(names, ", "));
}

/// Lists the genes that make a substrate or a receptor, read it, and so on.
void describeUses(const Module& module, ir::Operand value, HoverText& note) {
  const auto list = [&](std::string_view verb, const std::string& genes, std::string_view otherwise = {}) {
    if (!genes.empty() || !otherwise.empty())
      note.add(fmt::format("{} by {}.", verb, genes.empty() ? otherwise : genes));
  };
  const bool needsMaker =
      value.is(ir::kProteins | ir::KindSet{ir::Kind::NeuronType, ir::Kind::Transmitter}) &&
      value != ir::kDefaultTransmitter;
  const auto genesThat = [&](ir::OperandUse use) {
    return genesWith(module, value, [&](const ir::Operation& each) { return each.operandUse() == use; });
  };
  list("Made", genesThat(ir::OperandUse::Makes), needsMaker ? "no gene" : "");
  list("Read", genesWith(module, value, std::mem_fn(&ir::Operation::isAtom)), "no gene");
  list("Absorbed", genesThat(ir::OperandUse::Absorbs));
  list("Followed", genesThat(ir::OperandUse::Follows));
  list("Its weights are changed", genesThat(ir::OperandUse::ChangesWeights));
}

void describeMention(const Query& query, const Module::Mention& mention, ir::Operand value, HoverText& note) {
  const Module& module = query.analysis.module;
  const std::string name =
      mention.name == Module::kNoName ? "" : fmt::format("{} = ", module.names[mention.name].text());
  std::string inWorld;
  if (const World* world = query.analysis.world.get();
      world != nullptr && value.is({ir::Kind::SensorType, ir::Kind::ActuatorType}) &&
      world->periphery().has(value)) {
    const std::string port = world->nameOf(value);
    if (port != spell(value)) inWorld = fmt::format(", `{}` in the world", port);
  }
  std::string_view meaning = describe(value.kind());
  if (mention.isGain) meaning = "a gain";
  if (mention.isRange) meaning = "a range, which is the move with which the cone ends";
  note.add(fmt::format("`{}{}`: {}{}", name, spell(value), meaning, inWorld));
  if (value == ir::kBodyAxis)
    note.add("Its level is `1 / (1 + y)` wherever neurons can stand, and never changes.");
  const ir::Operand operand = mention.operand().value_or(value);
  if (operand.is(ir::Kind::Receptor))
    note.add(fmt::format(
        "`{}` is the signal that arrives from cells of type `{}`: the sum of weight times activation "
        "over the neuron's synapses from them, up to 1.",
        spell(operand), spell(operand.source())));
  if (operand.is(ir::kReadable)) describeUses(module, operand, note);
}

void describeOperation(const ir::Operation& operation, HoverText& note) {
  if (!operation.isInModel)
    return note.add(fmt::format("`{}` belongs to another model.", operation.spelling));
  note.add(fmt::format("`{}`: {} that takes {}", operation.spelling,
                       operation.isAtom() ? "an atom" : "a command", operation.operand.description));
  note.add(operation.summary);
  if (operation.start) note.add(fmt::format("If it comes first, the value starts at {}.", *operation.start));
}

}  // namespace

Json hover(const Query& query) {
  const Analysis& analysis = query.analysis;
  const uint32_t offset = query.offset();
  if (analysis.inComment(offset)) return nullptr;
  HoverText note(query.client.markdownHovers);
  if (const Module::Mention* mention = analysis.mentionAt(offset); mention != nullptr && mention->value) {
    describeMention(query, *mention, *mention->value, note);
    return note.toHover(query.range(mention->span));
  }

  const std::optional<uint32_t> gene = analysis.geneAt(offset);
  if (!gene) return nullptr;
  Span span = analysis.module.genes[*gene].syntax->span;
  if (const syntax::Item* item = analysis.itemAt(offset)) {
    if (const std::optional<Op> op = Analysis::operationOf(analysis.file(), item->operation))
      describeOperation(info(*op, analysis.module.genome.model()), note);
    span = item->span;
  }
  note.add(fmt::format("This gene's value: `{}`{}", formulaOf(analysis.module, *gene),
                       analysis.module.genes[*gene].damaged ? ", leaving out what has errors" : ""));
  return note.toHover(query.range(span));
}

}  // namespace neurula::lsp
