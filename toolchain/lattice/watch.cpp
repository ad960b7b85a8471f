#include "toolchain/lattice/watch.hpp"

#include "compiler/check/formula.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

/// One cell, the cells of a type, all neurons, or every cell.
struct CellFilter {
  std::optional<CellId> id;
  std::optional<ir::Operand> type;
  bool isOfNeurons = false;

  bool has(const Snapshot::Cell& cell) const {
    return id.value_or(cell.id) == cell.id && type.value_or(cell.type) == cell.type &&
           (!isOfNeurons || cell.type.is(ir::kNeuronTypes));
  }
};

class Mean {
 public:
  void add(std::optional<float> value) {
    sum_ += value.value_or(0);
    count_ += value ? 1 : 0;
  }
  std::optional<float> value() const {
    return count_ == 0 ? std::nullopt : std::optional<float>(sum_ / count_);
  }

 private:
  double sum_ = 0, count_ = 0;
};

class WatchReader {
 public:
  using Reader = decltype(TraceWriter::Column::read);

  WatchReader(const Module& module, Inspection& inspection) : module_(module), inspection_(inspection) {}

  Reader read(std::string_view request) const {
    // An `@` at the start belongs to a receptor.
    const size_t at = std::min(request.find('@', 1), request.size());
    const std::string_view what = request.substr(0, at);
    const CellFilter where = cellFilter(at < request.size() ? request.substr(at + 1) : "neurons");
    const size_t colon = std::min(what.find(':'), what.size());
    const std::string_view detail = what.substr(std::min(colon + 1, what.size()));
    Inspection& life = inspection_;
    if (equalsIgnoringCase(what.substr(0, colon), "weight"))
      return weights(colon < what.size() ? cellFilter(detail) : CellFilter(), where);
    if (equalsIgnoringCase(what.substr(0, colon), "gene"))
      return overCells(where, [&life, index = findGene(module_, detail, {})](const Snapshot::Cell& cell) {
        return life.activity().value(index, cell.id);
      });
    if (equalsIgnoringCase(what, "act"))
      return overCells(where, [](const Snapshot::Cell& cell) { return cell.activation; });
    return overCells(where,
                     [&life, index = what.starts_with('@') ? receptor(what.substr(1)) : substrate(what)](
                         const Snapshot::Cell& cell) { return life.level(index, cell.id); });
  }

 private:
  template <class Value>
  static Reader overCells(CellFilter where, Value valueIn) {
    return [=](const Snapshot& snapshot) {
      Mean mean;
      for (const Snapshot::Cell& cell : snapshot.cells)
        if (where.has(cell)) mean.add(valueIn(cell));
      return mean.value();
    };
  }

  static Reader weights(CellFilter sources, CellFilter targets) {
    return [=](const Snapshot& snapshot) {
      Mean mean;
      for (const auto& [from, to, weight] : snapshot.synapses)
        if (sources.has(snapshot.cells[snapshot.indexOf(from)]) &&
            targets.has(snapshot.cells[snapshot.indexOf(to)]))
          mean.add(weight);
      return mean.value();
    };
  }

  /// The operand that a name means: a `let`'s, a substrate's, or a sensor's or actuator's in the world.
  std::optional<ir::Operand> lookUp(std::string_view name) const {
    const auto let = std::ranges::find(module_.names, name, &Module::Name::text);
    if (let != module_.names.end()) return let->value;
    if (const auto parsed = ir::parseSubstrate(name); parsed && !parsed->overLimit) return parsed->substrate;
    for (const ir::Operand each : inspection_.substrates())
      if (equalsIgnoringCase(name, inspection_.world().nameOf(each))) return each;
    return std::nullopt;
  }

  /// The position among the inspection's substrates.
  std::optional<size_t> indexOf(std::optional<ir::Operand> operand) const {
    const std::span<const ir::Operand> substrates = inspection_.substrates();
    const auto found = std::ranges::find(substrates, operand.value_or(ir::Operand()));
    return found == substrates.end() ? std::nullopt : std::optional<size_t>(found - substrates.begin());
  }

  size_t receptor(std::string_view source) const {
    const std::optional<ir::Operand> type = lookUp(source);
    if (type && type->is(ir::kCellTypes))
      if (const std::optional<size_t> index = indexOf(ir::Operand::receptor(*type))) return *index;
    throw Error(fmt::format("`--watch` names {}, and no gene reads such a receptor",
                            quote(fmt::format("@{}", source))),
                "`weight:FROM` and `act@WHERE` show what a receptor would sum");
  }

  size_t substrate(std::string_view name) const {
    if (const std::optional<size_t> index = indexOf(lookUp(name))) return *index;
    std::vector<std::string> known;
    for (const Module::Name& let : module_.names) known.emplace_back(let.text());
    for (const ir::Operand each : inspection_.substrates()) known.push_back(inspection_.world().nameOf(each));
    throw Error(fmt::format("`--watch` names {}, and this genome has no such substrate", quote(name)),
                suggestion(name, known));
  }

  CellFilter cellFilter(std::string_view name) const {
    if (name == "neurons") return {.isOfNeurons = true};
    if (const auto id = parseNumber<CellId>(name); id >= 0) return {.id = id};
    if (name.empty()) throw Error("`--watch` needs a cell's id or type after `@` or `weight:`");
    for (const ir::Operand each : inspection_.substrates())
      if (each.is(ir::kCellTypes) && equalsIgnoringCase(name, inspection_.world().nameOf(each)))
        return {.type = each};
    const ir::Operand type = inspection_.substrates()[substrate(name)];
    if (!type.is(ir::kCellTypes))
      throw Error(fmt::format("`--watch` needs a cell's id or type in place of {}", quote(name)));
    return {.type = type};
  }

  const Module& module_;
  Inspection& inspection_;
};

}  // namespace

TraceWriter::Column watch(const std::string& request, const Module& module, Inspection& inspection) {
  // A sensor's or actuator's column is there already, and holds something else.
  const std::optional<ir::SubstrateName> bare = ir::parseSubstrate(request);
  const bool clashes =
      bare ? bare->substrate.is({ir::Kind::SensorType, ir::Kind::ActuatorType})
           : request == "step" || request == "reward" || request == "neurons" || request == "synapses";
  return {clashes ? request + "@neurons" : request, WatchReader(module, inspection).read(request)};
}

}  // namespace neurula
