#include "compiler/syntax/formatter.hpp"

#include <fmt/format.h>

#include "compiler/ir/operations.hpp"
#include "compiler/syntax/scanner.hpp"
#include "support/text.hpp"

namespace neurula::syntax {
namespace {

/// Something wider than this sticks out, and does not push its neighbours' columns across the page.
constexpr size_t kWidestAligned = 60;

/// Columns line up within a paragraph: a run of statements with no empty line among them.
struct Columns {
  size_t label = 0;
  size_t atoms = 0;
  size_t name = 0;
};

class Formatter {
 public:
  explicit Formatter(const Tree& tree) : tree_(tree), source_(*tree.source), comments_(tree.comments) {}

  std::string run() && {
    for (size_t first = 0; first < tree_.statements.size();) {
      size_t end = first + 1;
      while (end < tree_.statements.size() && !startsParagraph(end)) ++end;
      writeParagraph(std::span(tree_.statements).subspan(first, end - first));
      first = end;
    }
    writeTopLevelComments(source_.text().size());
    endLine();
    return std::move(output_);
  }

 private:
  std::string spellOperand(const Token& token) const {
    const std::string_view word = tree_.text(tree_.withoutAt(token));
    const std::optional<ir::SubstrateName> name = ir::parseSubstrate(word);
    return (token.type == TokenType::Receptor ? "@" : "") +
           (name && !name->overLimit ? spell(name->substrate) : std::string(word));
  }

  std::string spellItem(const Item& item) const {
    std::string text = plainSpelling(tree_.text(item.operation));
    if (const std::optional<ir::Op> op = ir::parseOperation(text)) text = info(*op).spelling;
    const std::string range = item.range.isValid() ? ", " + spellOperand(item.range) : "";
    if (item.bracketed) text += fmt::format("[{}{}]", spellOperand(item.operand), range);
    if (item.count.isValid()) text += fmt::format("*{}", tree_.text(item.count));
    return text;
  }

  std::string spellLabel(const Gene& gene) const {
    return gene.label.isValid() ? fmt::format("Gene {}", tree_.text(gene.label)) : "";
  }

  bool emptyLineBetween(uint32_t end, uint32_t begin) const {
    return source_.lineOf(begin) > source_.lineOf(end) + 1;
  }

  bool startsParagraph(size_t index) const {
    uint32_t end = spanOf(tree_.statements[index - 1]).end;
    const uint32_t begin = spanOf(tree_.statements[index]).begin;
    auto comment = std::ranges::lower_bound(tree_.comments, end, {}, &Span::begin);
    for (; comment != tree_.comments.end() && comment->begin < begin; end = comment++->end)
      if (emptyLineBetween(end, comment->begin)) return true;
    return emptyLineBetween(end, begin);
  }

  Columns measure(std::span<const Statement> paragraph) const {
    Columns columns;
    const auto widen = [](size_t& column, size_t width) {
      column = width > kWidestAligned ? column : std::max(column, width);
    };
    for (const Statement& statement : paragraph) {
      if (const auto* let = std::get_if<Let>(&statement)) widen(columns.name, tree_.text(let->name).size());
      const auto* gene = std::get_if<Gene>(&statement);
      if (gene == nullptr) continue;
      if (gene->label.isValid()) widen(columns.label, spellLabel(*gene).size() + 2);
      if (!gene->hasArrow) continue;
      size_t width = 0;
      for (const Item& atom : tree_.atomsOf(*gene)) width += spellItem(atom).size() + 1;
      widen(columns.atoms, width);
    }
    return columns;
  }

  size_t column() const { return output_.size() - lineStart_; }

  void endLine() {
    if (column() == 0) return;
    output_ += '\n';
    lineStart_ = output_.size();
  }

  /// Writes `text` at the column `at`, or a space after what is on the line if that reaches further.
  void put(std::string_view text, size_t at) {
    output_.append(column() == 0 ? at : std::max(at, column() + 1) - column(), ' ');
    output_ += text;
  }

  /// A comment that followed something on its line stays there, and any other has a line of its own.
  void writeComment(size_t indent) {
    const Span comment = comments_.front();
    comments_ = comments_.subspan(1);
    const bool trails = column() > 0 && source_.lineOf(comment.begin) <= source_.lineOf(writtenUpTo_);
    if (!trails) endLine();
    put(trim(source_.text(comment)), trails ? column() + 2 : indent);
    endLine();
    writtenUpTo_ = std::max(writtenUpTo_, comment.end);
  }

  void keepEmptyLineBefore(uint32_t offset) {
    if (output_.empty() || !emptyLineBetween(writtenUpTo_, offset)) return;
    endLine();
    output_ += '\n';
    lineStart_ = output_.size();
  }

  void writeTopLevelComments(size_t before) {
    while (!comments_.empty() && comments_.front().begin < before) {
      keepEmptyLineBefore(comments_.front().begin);
      writeComment(0);
    }
  }

  void writeInnerComments(Span before, size_t indent) {
    while (!comments_.empty() && comments_.front().begin < before.begin) writeComment(indent);
  }

  void writePiece(Span span, std::string_view text, size_t at) {
    writeInnerComments(span, at);
    put(text, at);
    writtenUpTo_ = span.end;
  }

  void writeItems(std::span<const Item> items, size_t indent) {
    for (const Item& item : items) writePiece(item.span, spellItem(item), indent);
  }

  void write(const Gene& gene, const Columns& columns) {
    constexpr size_t kMarkerWidth = 3;
    size_t body = columns.label;
    if (gene.label.isValid()) {
      writePiece({gene.span.begin, gene.label.span.end}, spellLabel(gene), 0);
      body = std::max(body, column() + 2);
    }
    if (gene.hasArrow) {
      writeItems(tree_.atomsOf(gene), body);
      writePiece(gene.divider, "->", body + columns.atoms);
      return writeItems(tree_.commandsOf(gene), body + columns.atoms + kMarkerWidth);
    }
    writePiece(gene.condition, "C:", body);
    writeItems(tree_.atomsOf(gene), body + kMarkerWidth);
    writeInnerComments(gene.divider, body);
    endLine();
    writePiece(gene.divider, "E:", body);
    writeItems(tree_.commandsOf(gene), body + kMarkerWidth);
  }

  void write(const Let& let, const Columns& columns) {
    put(fmt::format("let {:{}} = {}", tree_.text(let.name), columns.name, spellOperand(let.value)), 0);
  }

  void write(const Use& use, const Columns& /*columns*/) {
    put(fmt::format("use \"{}\"", unquote(tree_.text(use.path))), 0);
  }

  void write(const Model& model, const Columns& /*columns*/) {
    std::string name(tree_.text(model.name));
    std::ranges::transform(name, name.begin(), toLower);
    put("model " + name, 0);
  }

  void writeParagraph(std::span<const Statement> paragraph) {
    const Columns columns = measure(paragraph);
    for (const Statement& statement : paragraph) {
      const Span span = spanOf(statement);
      writeTopLevelComments(span.begin);
      keepEmptyLineBefore(span.begin);
      endLine();
      std::visit([&](const auto& node) { write(node, columns); }, statement);
      writtenUpTo_ = span.end;
    }
  }

  const Tree& tree_;
  const Source& source_;
  std::span<const Span> comments_;  ///< Those not yet written.
  std::string output_;
  size_t lineStart_ = 0;
  uint32_t writtenUpTo_ = 0;  ///< In the source.
};

}  // namespace

std::string format(const Tree& tree) {
  NEURULA_ASSERT(tree.errors.empty());
  return Formatter(tree).run();
}

}  // namespace neurula::syntax
