#include "lsp/features.hpp"
#include "toolchain/system/installation.hpp"

namespace neurula::lsp {
namespace {

using syntax::Token;
using syntax::TokenType;

/// The protocol's `CompletionItemKind`.
enum ItemKind : uint8_t {
  kFunction = 3,
  kVariable = 6,
  kValue = 12,
  kKeyword = 14,
  kFile = 17,
  kConstant = 21,
  kOperator = 24
};

/// The cell types whose receptors can be above 0.
constexpr ir::KindSet kSendingTypes =
    ir::kNeuronTypes | ir::KindSet{ir::Kind::SensorType, ir::Kind::RewardType};

/// Where the cursor is among the tokens.
struct Cursor {
  Cursor(const syntax::Tree& itsFile, uint32_t offset) : file(itsFile), word{offset, offset} {
    auto next = std::ranges::lower_bound(file.tokens, offset, {},
                                         [](const Token& token) { return token.span.begin; });
    const auto isWord = [](const Token& token) {
      return token.type >= TokenType::Name && token.type <= TokenType::Use;
    };
    if (next != file.tokens.begin() && isWord(next[-1]) && next[-1].span.touches(offset)) {
      --next;
      afterAt = next->type == TokenType::Receptor;
      word = file.withoutAt(*next).span;
      word.begin = std::min(word.begin, offset);
    }
    before = {file.tokens.begin(), next};
    const uint32_t line = file.source->lineOf(offset);
    startsArrowGene = next->type == TokenType::ArrowLine && file.source->lineOf(next->span.begin) == line;
    startsLine = before.empty() || file.source->lineOf(before.back().span.end) < line;
    hasBracket = file.source->text().substr(word.end).starts_with('[');
  }

  TokenType previous(size_t distance = 1) const {
    return before.size() < distance ? TokenType::End : before[before.size() - distance].type;
  }

  /// The operation in whose brackets the cursor is.
  std::optional<ir::Op> openOperation() const {
    if (previous() != TokenType::Open || previous(2) != TokenType::Name) return std::nullopt;
    return Analysis::operationOf(file, before[before.size() - 2]);
  }

  /// Whether the cursor is after the comma in a cone's brackets.
  bool isAtRange() const { return previous() == TokenType::Comma && previous(3) == TokenType::Open; }

  /// The last token that starts a statement or a part of a gene.
  TokenType section() const {
    const auto isMarker = [](const Token& token) {
      return token.type >= TokenType::Gene && token.type <= TokenType::ArrowLine;
    };
    const auto backwards = std::views::reverse(before);
    const auto marker = std::ranges::find_if(backwards, isMarker);
    return marker == backwards.end() ? TokenType::End : marker->type;
  }

  const syntax::Tree& file;
  Span word;  ///< What a completion replaces.
  std::span<const Token> before;
  bool afterAt = false;  ///< The word is the cell type of a receptor.
  bool startsArrowGene = false;
  bool startsLine = false;
  bool hasBracket = false;
};

class Completer {
 public:
  explicit Completer(const Query& query) : query_(query), cursor_(query.analysis.file(), query.offset()) {}

  Json run() && {
    const TokenType previous = cursor_.previous();
    if (query_.analysis.inComment(query_.offset())) return items_;
    if (previous == TokenType::Open) {
      if (const std::optional<ir::Op> op = cursor_.openOperation())
        addOperands(info(*op, model()).operand, true);
    } else if (cursor_.isAtRange()) {
      addOperands({{ir::Kind::Number}, "a range", ir::kMaxRange}, true);
    } else if (previous == TokenType::Equals) {
      addOperands({traitsOf(model()).operandKinds}, false);
    } else if (previous == TokenType::Model) {
      for (const ir::ModelTraits& each : ir::kModels) add(std::string(each.name), kKeyword, each.summary);
    } else if (previous == TokenType::Use) {
      addFiles();
    } else if (!cursor_.afterAt && previous != TokenType::Gene && previous != TokenType::Let &&
               previous != TokenType::Star) {
      addItemsAndKeywords();
    }
    return std::move(items_);
  }

 private:
  ir::Model model() const { return query_.analysis.module.genome.model(); }

  Json& add(const std::string& label, ItemKind kind, std::string_view detail) {
    if (!query_.client.extendedCompletionKinds && kind == kConstant) kind = kValue;
    if (!query_.client.extendedCompletionKinds && kind == kOperator) kind = kFunction;
    return items_.emplace_back(Json{{"label", label},
                                    {"kind", kind},
                                    {"detail", detail},
                                    {"sortText", fmt::format("{:06}", items_.size())},
                                    {"textEdit", query_.textEdit({cursor_.word, label})}});
  }

  void addOperations(bool atoms) {
    constexpr int kSnippetFormat = 2;
    for (const ir::Operation& operation : operationsOf(model())) {
      if (!operation.isInModel || operation.isAtom() != atoms) continue;
      Json& item =
          add(std::string(operation.spelling), atoms ? kOperator : kFunction, operation.operand.description);
      item["documentation"] = operation.summary;
      if (!query_.client.snippets || !operation.takesOperand() || cursor_.hasBracket) continue;
      item["textEdit"]["newText"] = fmt::format("{}[$1]$0", operation.spelling);
      item["insertTextFormat"] = kSnippetFormat;
    }
  }

  void addItemsAndKeywords() {
    const TokenType section = cursor_.startsArrowGene ? TokenType::ArrowLine : cursor_.section();
    const bool afterLabel = section == TokenType::Gene && cursor_.previous(2) == TokenType::Gene;
    const bool amongAtoms =
        section == TokenType::Condition || section == TokenType::ArrowLine || section == TokenType::Gene;
    const bool amongCommands = section == TokenType::Expression || section == TokenType::Arrow;
    const bool mayStart = !amongAtoms && cursor_.startsLine;
    if (amongCommands) addOperations(false);
    if (amongAtoms || (mayStart && section != TokenType::Expression)) addOperations(true);
    if (section == TokenType::Condition) add("E:", kKeyword, "the gene's commands");
    if (afterLabel || mayStart) add("C:", kKeyword, "a gene's condition");
    if (!mayStart) return;
    add("Gene", kKeyword, "a gene with a label");
    add("let", kKeyword, "a name for a substrate, a receptor or a number");
    add("use", kKeyword, "another file's names and genes");
    if (cursor_.before.empty()) add("model", kKeyword, "which model this is for");
  }

  /// Those that the genome has, and the next of each kind. A world that is given limits sensors and
  /// actuators.
  std::set<ir::Operand> substratesOnOffer() const {
    using enum ir::Kind;
    std::set<ir::Operand> substrates{ir::kStem, ir::kDefaultTransmitter, ir::kActivation, ir::kBodyAxis,
                                     ir::Operand(RewardType)};
    for (const Module::Mention& mention : query_.analysis.module.mentions)
      if (mention.value && mention.value->is(ir::kLevels)) substrates.insert(*mention.value);
    for (const ir::Kind kind :
         {NeuronType, SensorType, ActuatorType, ExternalProtein, InternalProtein, Transmitter}) {
      uint32_t index = 0;
      while (index < ir::kMaxSubstrateIndex && substrates.contains(ir::Operand(kind, index))) ++index;
      substrates.emplace(kind, index);
    }
    const ir::Periphery given =
        query_.analysis.worldIsGiven ? query_.analysis.world->periphery() : ir::Periphery();
    for (const auto& [kind, count] : {std::pair(SensorType, given.sensors),
                                      {ActuatorType, given.actuators},
                                      {Axis, ir::kAxes},
                                      {Exponent, 2}})
      for (uint32_t index = 0; index < count; ++index) substrates.emplace(kind, index);
    return substrates;
  }

  void addOperands(ir::OperandType type, bool withNames) {
    const bool takesReceptor = type.kinds.contains(ir::Kind::Receptor);
    if (cursor_.afterAt && !takesReceptor) return;
    if (cursor_.afterAt) type.kinds = kSendingTypes;
    const auto isInWorld = [&](ir::Operand operand) {
      return !query_.analysis.worldIsGiven || query_.analysis.world->periphery().has(operand);
    };
    const auto fits = [&](ir::Operand operand) {
      return operand.is(type.kinds) && isInWorld(operand) &&
             (!operand.is(ir::Kind::Number) || operand.value() <= type.maxNumber);
    };
    for (const Module::Name& name : query_.analysis.module.names)
      if ((withNames || cursor_.afterAt) && name.value && fits(*name.value))
        add(std::string(name.text()), kVariable, spell(*name.value));
    const std::set<ir::Operand> substrates = substratesOnOffer();
    for (const ir::Operand substrate : substrates)
      if (fits(substrate)) add(spell(substrate), kConstant, describe(substrate.kind()));
    if (!takesReceptor || cursor_.afterAt) return;
    for (const ir::Operand source : substrates)
      if (source.is(kSendingTypes) && isInWorld(source))
        add(spell(ir::Operand::receptor(source)), kConstant, describe(ir::Kind::Receptor));
  }

  void addFiles() {
    const Path own = query_.analysis.file().source->name();
    std::error_code unreadable;
    for (const auto& entry : std::filesystem::directory_iterator(own.parent_path(), unreadable))
      if (entry.path().extension() == ".genome" && entry.path() != own)
        add(fmt::format("\"{}\"", entry.path().filename().string()), kFile, "beside this file");
    if (!std::filesystem::exists(standardLibraryFolder(), unreadable)) return;
    for (const Path& path : findGenomes(std::array{standardLibraryFolder()}))
      add(fmt::format("\"{}\"", path.lexically_relative(standardLibraryFolder()).string()), kFile,
          "the standard library");
  }

  const Query& query_;
  Cursor cursor_;
  Json items_ = Json::array();
};

}  // namespace

Json completion(const Query& query) { return Completer(query).run(); }

Json signatureHelp(const Query& query) {
  const std::optional<ir::Op> op = Cursor(query.analysis.file(), query.offset()).openOperation();
  if (!op || query.analysis.inComment(query.offset())) return nullptr;
  const ir::Operation& operation = info(*op, query.analysis.module.genome.model());
  if (!operation.isInModel || !(operation.takesOperand() || operation.takesGain())) return nullptr;
  const Json signature{{"label", fmt::format("{}[{}]", operation.spelling, operation.operand.description)},
                       {"documentation", operation.summary},
                       {"parameters", Json::array({{{"label", operation.operand.description}}})}};
  return {{"signatures", Json::array({signature})}, {"activeSignature", 0}, {"activeParameter", 0}};
}

}  // namespace neurula::lsp
