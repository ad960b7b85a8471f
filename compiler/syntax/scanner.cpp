// The scanner is written by hand, because tokens depend on their line, and because text that was pasted from
// a paper or typed with a slip should give one useful message.
#include "compiler/syntax/scanner.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "compiler/ir/operations.hpp"
#include "support/text.hpp"

namespace neurula::syntax {
namespace {

using Spellings = std::span<const std::string_view>;

// What a PDF or a word processor makes of a space, a hyphen and a quote.
constexpr auto kSpaces = std::to_array<std::string_view>(
    {" ", "\t", "\f", "\v", "\u00A0", "\u2002", "\u2003", "\u2007", "\u2009", "\u200B", "\u202F", "\uFEFF"});
constexpr auto kDashes =
    std::to_array<std::string_view>({"-", "\u2212", "\u2013", "\u2010", "\u2011", "\u2014"});
constexpr auto kQuotes = std::to_array<std::string_view>({"\"", "\u201C", "\u201D"});
constexpr std::string_view kArrow = "\u2192";

/// The length of the spelling that `text` starts with, or 0.
size_t startOf(std::string_view text, Spellings spellings) {
  for (const std::string_view spelling : spellings)
    if (text.starts_with(spelling)) return spelling.size();
  return 0;
}

constexpr bool isAscii(char c) { return static_cast<uint8_t>(c) < 0x80; }

class Scanner {
 public:
  explicit Scanner(Tree& tree) : tree_(tree), text_(tree.source->text()) {}

  void run() {
    if (!checkEncoding()) position_ = text_.size();
    tree_.tokens.reserve(text_.size() / 3);
    while (position_ < text_.size()) scanOne();
    tree_.tokens.push_back({.span = {position_, position_}});
  }

 private:
  char at(size_t offset) const { return offset < text_.size() ? text_[offset] : '\0'; }
  std::string_view from(size_t offset) const { return text_.substr(offset); }
  Span upTo(size_t end) const { return {position_, static_cast<uint32_t>(end)}; }
  size_t endOfLine() const { return tree_.source->line(tree_.source->lineOf(position_)).end; }

  size_t skipSpaces(size_t offset) const {
    while (at(offset) <= ' ' || !isAscii(at(offset))) {
      const size_t length = startOf(from(offset), kSpaces);
      if (length == 0) break;
      offset += length;
    }
    return offset;
  }

  size_t arrowLength(size_t offset) const {
    if (from(offset).starts_with(kArrow)) return kArrow.size();
    const size_t dash = startOf(from(offset), kDashes);
    return dash > 0 && at(offset + dash) == '>' ? dash + 1 : 0;
  }

  /// Reports the first fault, and returns whether the file is close enough to text to go on.
  bool checkEncoding() {
    const size_t zero = text_.find('\0');
    for (uint32_t offset = 0; offset < text_.size();) {
      const size_t length = isAscii(text_[offset]) ? 1 : characterLength(from(offset));
      if (length == 0 || offset == zero) {
        tree_.report(Code::NotText, {offset, offset + 1}, "this is not UTF-8 text", "save the file as UTF-8");
        break;
      }
      offset += length;
    }
    return zero == std::string_view::npos;
  }

  void emit(TokenType type, size_t end, bool damaged = false) {
    NEURULA_ASSERT(end > position_ && end <= text_.size());
    tree_.tokens.push_back({type, damaged, upTo(end)});
    position_ = end;
  }

  void scanOne() {
    const char c = text_[position_];
    if (expectsPath() && c > ' ' && isAscii(c) && c != '"' && c != '#') return scanUnquotedPath();
    if (startsName(c)) return scanWord();
    if (isDigit(c) || (c == '.' && isDigit(at(position_ + 1)))) return scanNumber(position_);
    switch (c) {
      case ' ': ++position_; return;
      case '\n':
      case '\r':
        ++position_;
        firstOnLine_ = tree_.tokens.size();
        geneOnLine_ = false;
        return;
      case '#': position_ = tree_.comments.emplace_back(upTo(endOfLine())).end; return;
      case '[': return emit(TokenType::Open, position_ + 1);
      case ']': return emit(TokenType::Close, position_ + 1);
      case ',': return emit(TokenType::Comma, position_ + 1);
      case '*': return emit(TokenType::Star, position_ + 1);
      case '@': return scanReceptor();
      case '=':
        if (at(position_ + 1) != '>') return emit(TokenType::Equals, position_ + 1);
        tree_.report(Code::UnexpectedCharacter, upTo(position_ + 2), "`=>` is not a gene's arrow",
                     "write `->`");
        return scanArrow(position_ + 2);
      default: return scanUncommon();
    }
  }

  void scanUncommon() {
    const size_t dash = startOf(from(position_), kDashes);
    if (const size_t end = skipSpaces(position_); end > position_) {
      position_ = end;
    } else if (const size_t length = arrowLength(position_)) {
      scanArrow(position_ + length);
    } else if (dash > 0 && isDigit(at(position_ + dash))) {
      scanNumber(position_ + dash);
    } else if (startOf(from(position_), kQuotes) > 0) {
      scanString();
    } else if (isForeignLetter(position_)) {
      scanWord();
    } else {
      scanStray(std::max<size_t>(dash, 1));
    }
  }

  bool isForeignLetter(size_t offset) const {
    if (isAscii(at(offset))) return false;
    const std::string_view rest = from(offset);
    return startOf(rest, kSpaces) + startOf(rest, kDashes) + startOf(rest, kQuotes) + arrowLength(offset) ==
           0;
  }

  /// The end of a `+` or `-` that belongs to the name before `offset`, or `offset`.
  size_t afterSign(size_t offset) const {
    const size_t sign = skipSpaces(offset);
    if (isAscii(at(sign)) && at(sign) != '+' && at(sign) != '-') return offset;
    const size_t length = at(sign) == '+' ? 1 : startOf(from(sign), kDashes);
    const bool belongs =
        length > 0 && arrowLength(sign) == 0 && (sign == offset || at(skipSpaces(sign + length)) == '[');
    return belongs ? sign + length : offset;
  }

  void scanWord() {
    size_t end = position_;
    bool foreign = false;
    const auto isHyphen = [&] { return at(end) == '-' && startsName(at(end + 1)); };
    for (; continuesName(at(end)) || isForeignLetter(end) || isHyphen(); ++end)
      foreign |= !continuesName(at(end));
    const std::string_view word = tree_.source->text(upTo(end));
    if (foreign) {
      if (printable(word) == word)
        tree_.report(Code::UnexpectedCharacter, upTo(end),
                     fmt::format("{} cannot stand outside a comment", quote(word)),
                     "names have only the letters A to Z, digits and `_`");
      return emit(TokenType::Name, end, true);
    }

    const char initial = toLower(word.front());
    if (word.size() == 1 && (initial == 'c' || initial == 'e') && at(skipSpaces(end)) == ':') {
      geneOnLine_ = true;
      afterLabel_ = false;
      return emit(initial == 'c' ? TokenType::Condition : TokenType::Expression, skipSpaces(end) + 1);
    }
    if (const std::optional<TokenType> keyword = keywordOf(word); keyword && !expectsName())
      return scanKeyword(*keyword, end);
    emit(TokenType::Name, afterSign(end));
  }

  /// Whether a keyword here is only a name. On a new line it is more likely that the name has not been typed
  /// yet.
  bool expectsName() const {
    if (tree_.tokens.size() == firstOnLine_) return false;
    const TokenType last = tree_.tokens.back().type;
    return last == TokenType::Gene || last == TokenType::Let || last == TokenType::Model ||
           last == TokenType::Open || last == TokenType::Equals;
  }

  bool expectsPath() const {
    return tree_.tokens.size() > firstOnLine_ && tree_.tokens.back().type == TokenType::Use;
  }

  void scanKeyword(TokenType keyword, size_t end) {
    emit(keyword, end);
    afterLabel_ = keyword == TokenType::Gene;
    geneOnLine_ = false;
    afterKeyword_ = tree_.tokens.size();
    statementEnd_ = afterKeyword_ + (keyword == TokenType::Let ? 3 : 1);
  }

  /// The first token on this line that is no part of a `let`, `use` or `model`, even of an unfinished one.
  size_t firstItemOnLine() const {
    size_t index = std::max(firstOnLine_, afterKeyword_);
    const auto isOperation = [&] {
      const std::optional<ir::Op> op = ir::parseOperation(tree_.text(tree_.tokens[index]));
      return op && info(*op).isReserved;
    };
    while (index < std::min(statementEnd_, tree_.tokens.size()) && !isOperation()) ++index;
    return index;
  }

  void scanArrow(size_t end) {
    if (!afterLabel_ && !geneOnLine_) {
      const auto start = static_cast<ptrdiff_t>(firstItemOnLine());
      const uint32_t offset = start < std::ssize(tree_.tokens) ? tree_.tokens[start].span.begin : position_;
      tree_.tokens.insert(tree_.tokens.begin() + start, {TokenType::ArrowLine, false, {offset, offset}});
    }
    geneOnLine_ = true;
    afterLabel_ = false;
    statementEnd_ = 0;
    emit(TokenType::Arrow, end);
  }

  /// Includes any letters and points that follow the digits, so that `1.2.3` or `2x` is one error.
  void scanNumber(size_t end) {
    const auto isExponentSign = [&] {
      return (at(end) == '-' || at(end) == '+') && toLower(at(end - 1)) == 'e' && isDigit(at(end + 1));
    };
    while (continuesName(at(end)) || at(end) == '.' || isExponentSign()) ++end;
    emit(TokenType::Number, end);
  }

  void scanReceptor() {
    const size_t name = skipSpaces(position_ + 1);
    const bool hasName = startsName(at(name));
    size_t end = hasName ? name : position_ + 1;
    while (continuesName(at(end)) || (!hasName && at(end) == '.')) ++end;
    if (!hasName)
      tree_.report(Code::MissingToken, upTo(end), "`@` needs a cell type after it",
                   "write a receptor as in `ADD[@spt0]`");
    emit(TokenType::Receptor, end, !hasName);
  }

  void scanUnquotedPath() {
    const size_t end = std::min(text_.find_first_of(" \t#\r\n", position_), text_.size());
    tree_.report(Code::MissingToken, upTo(end), "a file's name needs double quotes",
                 "write it as `use \"latch.genome\"`");
    emit(TokenType::String, end, true);
  }

  void scanString() {
    const size_t limit = endOfLine();
    for (size_t end = position_ + startOf(from(position_), kQuotes); end < limit; ++end)
      if (const size_t length = startOf(from(end), kQuotes)) return emit(TokenType::String, end + length);
    tree_.report(Code::MissingToken, upTo(limit), "this quote is not closed",
                 "end it with `\"` on the same line");
    emit(TokenType::String, limit, true);
  }

  void scanStray(size_t length) {
    const char c = text_[position_];
    if ((c == ')' || c == '}') && std::exchange(inWrongBracket_, false))
      return emit(TokenType::Close, position_ + 1);
    while (at(position_ + length) == c) ++length;
    const Span span = upTo(position_ + length);
    const std::string message =
        fmt::format("{} cannot stand outside a comment", quote(tree_.source->text(span)));
    if (c == '(' || c == '{') {
      tree_.report(Code::UnexpectedCharacter, span, message, "an operand goes in square brackets");
      inWrongBracket_ = true;
      return emit(TokenType::Open, span.end);
    }
    const bool foreignComment =
        from(position_).starts_with("//") || from(position_).starts_with("/*") || c == '%';
    tree_.report(Code::UnexpectedCharacter, span, message,
                 foreignComment ? "a comment starts with `#`" : "remove it");
    position_ = foreignComment ? endOfLine() : span.end;
  }

  Tree& tree_;
  std::string_view text_;
  uint32_t position_ = 0;
  // Positions among the tokens:
  size_t firstOnLine_ = 0;
  size_t afterKeyword_ = 0;
  size_t statementEnd_ = 0;  ///< Where the last `let`, `use` or `model` ends, if it is whole.
  bool geneOnLine_ = false;  ///< This line has had a `C:`, an `E:` or an arrow.
  bool afterLabel_ = false;  ///< A labelled gene has begun, and has had no `C:` or arrow yet.
  bool inWrongBracket_ = false;
};

}  // namespace

void scan(Tree& tree) { Scanner(tree).run(); }

std::optional<TokenType> keywordOf(std::string_view word) {
  if (equalsIgnoringCase(word, "gene")) return TokenType::Gene;
  if (equalsIgnoringCase(word, "let")) return TokenType::Let;
  if (equalsIgnoringCase(word, "model")) return TokenType::Model;
  if (equalsIgnoringCase(word, "use")) return TokenType::Use;
  return std::nullopt;
}

std::string modelHint() {
  std::string hint;
  for (const ir::ModelTraits& model : ir::kModels)
    hint += fmt::format("{} `model {}`", hint.empty() ? "write" : " or", model.name);
  return hint;
}

std::string plainSpelling(std::string_view name) {
  std::string plain(name.begin(), std::ranges::find_if_not(name, continuesName));
  if (plain.size() < name.size()) plain += name.back() == '+' ? '+' : '-';
  return plain;
}

std::string_view unquote(std::string_view text) {
  text.remove_prefix(startOf(text, kQuotes));
  for (const std::string_view mark : kQuotes)
    if (text.ends_with(mark)) return text.substr(0, text.size() - mark.size());
  return text;
}

}  // namespace neurula::syntax
