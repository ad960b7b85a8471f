#include "compiler/check/formula.hpp"
#include "compiler/syntax/formatter.hpp"
#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

using syntax::TokenType;

// In the order of `semanticLegend`.
enum class Highlight : uint8_t {
  Keyword,
  Atom,
  Command,
  CellType,
  Protein,
  Transmitter,
  Name,
  Label,
  Number,
  String,
  Comment
};

Highlight highlightOf(const Module::Mention& mention) {
  if (mention.name != Module::kNoName || !mention.value) return Highlight::Name;
  if (mention.value->is(ir::kCellTypes)) return Highlight::CellType;
  if (mention.value->is(ir::Kind::Number)) return Highlight::Number;
  return mention.value->is(ir::Kind::Transmitter) ? Highlight::Transmitter : Highlight::Protein;
}

std::vector<std::pair<Span, Highlight>> highlightsOf(const Module& module) {
  const syntax::Tree& file = module.root();
  std::vector<std::pair<Span, Highlight>> all;
  for (const Span comment : file.comments) all.emplace_back(comment, Highlight::Comment);
  for (const syntax::Token& token : file.tokens) {
    if (token.type >= TokenType::Gene && token.type <= TokenType::Arrow)
      all.emplace_back(token.span, Highlight::Keyword);
    if (token.type == TokenType::Receptor)
      all.emplace_back(Span{token.span.begin, token.span.begin + 1}, Highlight::Keyword);
    if (token.type == TokenType::String) all.emplace_back(token.span, Highlight::String);
  }
  for (const syntax::Item& item : file.items) {
    if (const auto op = Analysis::operationOf(file, item.operation))
      all.emplace_back(item.operation.span, info(*op).isAtom() ? Highlight::Atom : Highlight::Command);
    if (item.count.isValid()) all.emplace_back(item.count.span, Highlight::Number);
  }
  for (const Module::GeneOrigin& gene : module.genes)
    if (gene.file == &file && gene.syntax->label.isValid())
      all.emplace_back(gene.syntax->label.span, Highlight::Label);
  for (const Module::Mention& mention : module.mentions)
    if (mention.file == &file) all.emplace_back(mention.span, highlightOf(mention));
  std::ranges::sort(all);
  return all;
}

}  // namespace

Json documentSymbols(const Query& query) {
  enum Kind : uint8_t { kFunctionSymbol = 12, kVariableSymbol = 13 };
  const Module& module = query.analysis.module;
  const syntax::Tree& file = module.root();
  std::map<Span, Json> symbols;
  const auto add = [&](std::string_view name, Kind kind, const std::string& detail, Span whole,
                       Span selection) {
    Json& symbol = symbols[whole] = {{"name", name}, {"kind", kind}};
    if (query.client.hierarchicalSymbols) {
      symbol.update(
          {{"detail", detail}, {"range", query.range(whole)}, {"selectionRange", query.range(selection)}});
    } else {
      symbol["location"] = {{"uri", query.analysis.uri}, {"range", query.range(whole)}};
    }
  };
  for (const Module::Name& name : module.names)
    if (name.file == &file)
      add(name.text(), kVariableSymbol, spell(name.value.value_or(ir::Operand())), name.syntax->span,
          name.syntax->name.span);
  for (uint32_t index = 0; index < module.genes.size(); ++index) {
    if (module.genes[index].file != &file) continue;
    const syntax::Gene& gene = *module.genes[index].syntax;
    std::string commands = "->";
    for (const ir::Item command : module.genome[index].commands | std::views::take(4))
      commands.append(" ").append(spell(command));
    const bool labelled = gene.label.isValid();
    add(labelled ? file.text(gene.label) : commands, kFunctionSymbol, formulaOf(module, index), gene.span,
        labelled ? gene.label.span : gene.span);
  }
  Json list = Json::array();
  for (auto& [span, symbol] : symbols) list.push_back(std::move(symbol));
  return list;
}

Json foldingRanges(const Query& query) {
  const syntax::Tree& file = query.analysis.file();
  const Source& source = *file.source;
  Json ranges = Json::array();
  for (const syntax::Statement& statement : file.statements) {
    const uint32_t first = source.lineOf(spanOf(statement).begin);
    if (const uint32_t last = source.lineOf(spanOf(statement).end); last > first)
      ranges.push_back({{"startLine", first}, {"endLine", last}});
  }
  const auto isComment = [&](uint32_t line) {
    return line < source.lineCount() && trim(source.text(source.line(line))).starts_with('#');
  };
  for (uint32_t first = 0, end = 0; first < source.lineCount(); first = ++end) {
    while (isComment(end)) ++end;
    if (end > first + 1) ranges.push_back({{"startLine", first}, {"endLine", end - 1}, {"kind", "comment"}});
  }
  return ranges;
}

Json formatting(const Query& query) {
  const syntax::Tree& file = query.analysis.file();
  Json edits = Json::array();
  if (!file.errors.empty()) return edits;
  std::string formatted;
  for (const char c : syntax::format(file))
    formatted += c == '\n' ? file.source->lineEnd() : std::string_view(&c, 1);
  if (formatted != file.source->text())
    edits.push_back(query.textEdit({{0, static_cast<uint32_t>(file.source->text().size())}, formatted}));
  return edits;
}

Json semanticLegend() {
  return {{"tokenTypes",
           {"keyword", "macro", "function", "type", "property", "enumMember", "variable", "namespace",
            "number", "string", "comment"}},
          {"tokenModifiers", Json::array()}};
}

Json semanticTokens(const Query& query) {
  std::vector<uint32_t> data;
  Positions::Position last{};
  for (const auto& [span, highlight] : highlightsOf(query.analysis.module)) {
    const Positions::Position start = query.analysis.positions.at(span.begin);
    const uint32_t length = query.analysis.positions.at(span.end).character - start.character;
    data.insert(data.end(),
                {start.line - last.line, start.character - (start.line == last.line ? last.character : 0),
                 length, static_cast<uint32_t>(highlight), 0});
    last = start;
  }
  return {{"data", data}};
}

}  // namespace neurula::lsp
