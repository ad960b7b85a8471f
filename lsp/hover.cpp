#include "compiler/check/formula.hpp"
#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

using ir::Op;

/// Text with `code` in it, which is the only markup that is used.
class Note {
 public:
  explicit Note(bool markdown) : markdown_(markdown) {}

  void add(std::string_view paragraph) {
    if (!text_.empty()) text_ += "\n\n";
    bool inCode = false;
    for (const char c : paragraph) {
      inCode ^= c == '`';
      // A label or a file's name must not become markup.
      if (markdown_ && !inCode && std::string_view("\\*_[]<>!#&").find(c) != std::string_view::npos)
        text_ += '\\';
      if (markdown_ || c != '`') text_ += c;
    }
  }

  Json toHover(Json range) const {
    return {{"contents", {{"kind", markdown_ ? "markdown" : "plaintext"}, {"value", text_}}},
            {"range", std::move(range)}};
  }

 private:
  bool markdown_;
  std::string text_;
};

template <class Test>
std::string genesWith(const Module& module, ir::Operand substrate, Test test) {
  constexpr size_t kMostNamed = 8;
  std::vector<std::string> names;
  size_t count = 0;
  for (uint32_t index = 0; index < module.genome.size(); ++index) {
    const auto fits = [&](ir::Item item) { return item.operand == substrate && test(item.op); };
    if (std::ranges::none_of(module.genome[index].atoms, fits) &&
        std::ranges::none_of(module.genome[index].commands, fits))
      continue;
    if (count++ < kMostNamed) names.push_back(nameOfGene(module, index));
  }
  if (count > kMostNamed) names.push_back(fmt::format("and {} more", withCommas(count - kMostNamed)));
  return fmt::format("{}", fmt::join(names, ", "));
}

void describeMention(const Query& query, const Module::Mention& mention, ir::Operand value, Note& note) {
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
  note.add(fmt::format("`{}{}`: {}{}", name, spell(value), describe(value.kind()), inWorld));
  if (!value.is(ir::kLevels)) return;

  const auto list = [&](std::string_view verb, const std::string& genes, std::string_view otherwise = {}) {
    if (!genes.empty() || !otherwise.empty())
      note.add(fmt::format("{} by {}.", verb, genes.empty() ? otherwise : genes));
  };
  const bool needsMaker =
      value.is(ir::kProteins | ir::KindSet{ir::Kind::NeuronType, ir::Kind::Transmitter}) &&
      value != ir::kDefaultTransmitter;
  list("Made",
       genesWith(module, value, [](Op op) { return op == Op::Prd || op == Op::Spl || op == Op::Dfn; }),
       needsMaker ? "no gene" : "");
  list("Read", genesWith(module, value, [](Op op) { return info(op).isAtom(); }), "no gene");
  list("Absorbed", genesWith(module, value, [](Op op) { return op == Op::Abs; }));
  list("Followed", genesWith(module, value, ir::followsGradient));
  list("Its weights are changed",
       genesWith(module, value, [](Op op) { return op == Op::ModUp || op == Op::ModDown || op == Op::Rlx; }));
}

void describeOperation(const ir::Operation& operation, Note& note) {
  if (!operation.isInModel)
    return note.add(fmt::format("`{}` belongs to the other model.", operation.spelling));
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
  Note note(query.client.markdownHovers);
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
