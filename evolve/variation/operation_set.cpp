#include "evolve/variation/operation_set.hpp"

#include <array>
#include <ranges>

namespace neurula::evolve {
namespace {

using ir::Op;

/// Each row has all the atoms that read a level: one of them, and then the others, the most similar first.
/// Those that rise with the level are alike, and so are those that fall with it.
constexpr auto kSimilarAtoms = [] {
  using enum Op;
  return std::to_array<std::array<Op, 9>>({
      {Any, And, Mul, Add, Or, Nny, Sub, Nand, Nor},
      {And, Mul, Any, Add, Or, Nand, Sub, Nny, Nor},
      {Mul, And, Any, Add, Or, Nand, Sub, Nny, Nor},
      {Add, Or, Mul, And, Any, Nor, Sub, Nand, Nny},
      {Or, Add, And, Mul, Any, Nor, Sub, Nand, Nny},
      {Nny, Sub, Nor, Nand, Any, And, Mul, Add, Or},
      {Sub, Nny, Nor, Nand, Mul, And, Add, Or, Any},
      {Nand, Nor, Sub, Nny, And, Mul, Any, Add, Or},
      {Nor, Nand, Sub, Nny, Or, Add, And, Mul, Any},
  });
}();

/// What takes an item's place, which is its own operation where the set has that.
std::optional<Op> substituteFor(ir::Item item, const OperationSet& set) {
  if (set.has(item.op)) return item.op;
  for (const auto& row : kSimilarAtoms)
    for (const Op op : row)
      if (row.front() == item.op && set.has(op) && item.operand.is(info(op).operand.kinds)) return op;
  return std::nullopt;
}

/// The model's atoms, or its commands.
auto operationsThatAre(bool atoms) {
  return ir::kOperations | std::views::filter([atoms](const ir::Operation& each) {
           return each.isInModel && each.isAtom() == atoms;
         });
}

Op operationNamed(std::string_view word, const Origin& origin) {
  if (const std::optional<Op> op = ir::parseOperation(word); op && info(*op).isInModel) return *op;
  std::vector<std::string> known;
  for (const ir::Operation& each : ir::kOperations)
    if (each.isInModel) known.emplace_back(each.spelling);
  throw origin.error(fmt::format("`operations` names {}, which is no operation of this model", quote(word)),
                     suggestion(word, known));
}

}  // namespace

OperationSet OperationSet::parse(const Assignment& assignment) {
  // Quotes and brackets count as spaces, so that a list may be written as Python or TOML writes it.
  constexpr std::string_view kSeparators = ",; \t\r\n'\"[]()";
  if (equalsIgnoringCase(assignment.value, "all")) return {};
  OperationSet set;
  set.members_.reset();
  for (std::string_view rest = assignment.value; !rest.empty();) {
    const std::string_view word = rest.substr(0, rest.find_first_of(kSeparators));
    if (!word.empty()) set.members_.set(static_cast<size_t>(operationNamed(word, assignment.origin)));
    rest.remove_prefix(std::min(rest.size(), word.size() + 1));
  }
  if (set.members_.none())
    throw assignment.origin.error("`operations` names no operation",
                                  "give a list such as `ADD,SUB`, or `all`");

  const auto isNamed = [&](const ir::Operation& each) { return set.has(each.op); };
  for (const bool atoms : {true, false})
    if (auto operations = operationsThatAre(atoms); std::ranges::none_of(operations, isNamed))
      for (const ir::Operation& each : operations) set.members_.set(static_cast<size_t>(each.op));
  return set;
}

std::string OperationSet::text() const {
  const auto isMember = [&](const ir::Operation& each) { return has(each.op); };
  std::vector<std::string_view> words;
  for (const bool atoms : {true, false})
    if (auto operations = operationsThatAre(atoms); !std::ranges::all_of(operations, isMember))
      for (const ir::Operation& each : operations | std::views::filter(isMember))
        words.push_back(each.spelling);
  return words.empty() ? "all" : fmt::to_string(fmt::join(words, ","));
}

std::optional<Op> OperationSet::firstStranger(const ir::Genome& genome) const {
  for (const ir::Item item : genome.items())
    if (!has(item.op)) return item.op;
  return std::nullopt;
}

void OperationSet::conform(EditableGenome& editable) const {
  if (members_.all()) return;
  for (EditableGenome::Gene& gene : editable.genes) {
    for (std::vector<ir::Item>* items : {&gene.atoms, &gene.commands}) {
      for (ir::Item& item : *items) item.op = substituteFor(item, *this).value_or(item.op);
      std::erase_if(*items, [&](ir::Item item) { return !has(item.op); });
    }
  }
}

void OperationSet::requireEnoughFor(ir::Periphery periphery) const {
  struct Need {
    bool applies;
    Op op;
    std::string_view purpose;
  };
  for (const auto& [applies, op, purpose] : {
           Need{periphery.sensors > 0, Op::Gdr, "no dendrite can grow to a sensor"},
           Need{periphery.actuators > 0, Op::Gra, "no axon can grow to an actuator"},
           Need{periphery.actuators > 0, Op::Ext, "no neuron can become active"},
           Need{periphery.isToBeFilled, Op::Spl, "no neuron can be born to fill the tissue"},
       }) {
    if (applies && !has(op))
      throw Error(fmt::format("`operations` lacks `{}`, so {}", info(op).spelling, purpose),
                  "add it, or name only atoms, which leaves all the commands");
  }
  if (periphery.sensors > 0 && std::ranges::none_of(kSimilarAtoms.front(), [&](Op op) { return has(op); }))
    throw Error("`operations` has no atom that reads a level, so no neuron can respond to a sensor",
                "add one such as `ADD`");
}

}  // namespace neurula::evolve
