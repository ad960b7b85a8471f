#include "toolchain/codegen/c_printer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <stdexcept>
#include <utility>

#include "runtime/tissue/diffusion.hpp"
#include "runtime/tissue/rules.hpp"
#include "support/assert.hpp"
#include "support/text.hpp"
#include "toolchain/codegen/c_machine.hpp"

namespace neurula {
namespace {

using adult::Circuit;
using adult::Value;
using adult::Variable;

constexpr std::string_view kTemplate =
#include <embedded/network.c.in.inc>
    ;

/// A longer expression gets a name of its own, which also keeps its nesting within what C99 promises.
constexpr size_t kLongestInlined = 240;

/// The tissue's odd rows lie half a site to the right. With the border, those are the rows with an even `y`.
constexpr std::string_view kDiffuse = R"(
/* Diffuses a field by one step. Sites are hexagons, and a field has a border of zeros. */
static void {name}_diffuse(float field[{rows}][{columns}], float old[{rows}][{columns}]) {{
  for (int y = 0; y < {rows}; ++y)
    for (int x = 0; x < {columns}; ++x) old[y][x] = field[y][x];
  for (int y = 1; y < {rows} - 1; ++y) {{
    for (int x = 1; x < {columns} - 1; ++x) {{
      const float sides = old[y][x - 1] + old[y][x + 1];
      const float north = old[y - 1][x - y % 2] + old[y - 1][x - y % 2 + 1];
      const float south = old[y + 1][x - y % 2] + old[y + 1][x - y % 2 + 1];
      field[y][x] = {diffused};
    }}
  }}
}}
)";

std::string nameOf(const Variable& variable) {
  std::string neuron = fmt::format("{}_{}", spell(variable.type), variable.neuron);
  switch (variable.kind) {
    case Variable::Kind::Activation: return neuron;
    case Variable::Kind::Transmitter: return neuron + "_transmitter";
    case Variable::Kind::Protein: return fmt::format("{}_{}", neuron, spell(variable.substrate));
    case Variable::Kind::Weight:
      return fmt::format("{}_{}_weight_from_{}", neuron, spell(variable.substrate), variable.source);
    case Variable::Kind::Parameter: throw std::logic_error("an exported network has no parameters");
  }
  __builtin_unreachable();
}

/// Prints the body of the step function. A node that is used once is written into its user's expression, so
/// that a neuron is one line. Any other node becomes a constant, just before the first line that may need it.
class StepPrinter {
 public:
  StepPrinter(const Circuit& circuit, const CMachine& machine)
      : circuit_(circuit),
        machine_(machine),
        expressions_(circuit.nodes.size()),
        uses_(circuit.nodes.size()) {
    const auto use = [&](Value value) {
      if (!value.isConstant()) ++uses_[value.node];
    };
    for (const adult::Node& node : circuit.nodes)
      std::ranges::for_each(std::array{node.a, node.b, node.c}, use);
    std::ranges::for_each(circuit.outputs, use);
    for (const Circuit::State& state : circuit.states) use(state.next);
    for (const Circuit::Field& field : circuit.fields)
      std::ranges::for_each(field.deposits, use, &Circuit::Tap::value);
  }

  /// Starts a paragraph, which is left out if no line follows.
  void paragraph(std::string_view comment) {
    heading_ = fmt::format("{}  /* {} */\n", text_.empty() ? "" : "\n", comment);
  }
  void line(std::string_view statement) {
    text_ += fmt::format("{}  {};\n", std::exchange(heading_, ""), statement);
  }

  /// Makes a node a named constant.
  void define(Value value, std::string name, const CExpression& source) {
    line(fmt::format("const float {} = {}", name, source.text));
    expressions_[value.node] = {std::move(name)};
  }

  /// A value's expression. Every given node must have been defined.
  CExpression evaluate(Value value) {
    for (; !value.isConstant() && printed_ <= value.node; ++printed_) printNode(printed_);
    return expressionOf(value);
  }

  const std::string& text() const { return text_; }

 private:
  CExpression expressionOf(Value value) const {
    NEURULA_ASSERT(value.isConstant() || !expressions_[value.node].text.empty());
    return value.isConstant() ? CExpression::of(value.constant) : expressions_[value.node];
  }

  void printNode(uint32_t index) {
    const adult::Node& node = circuit_.nodes[index];
    if (node.isGiven) return;
    expressions_[index] =
        ir::apply(machine_, node.primitive, expressionOf(node.a), expressionOf(node.b), expressionOf(node.c));
    if (uses_[index] > 1 || expressions_[index].text.size() > kLongestInlined)
      define({index}, fmt::format("t{}", ++temporaries_), expressions_[index]);
  }

  const Circuit& circuit_;
  const CMachine& machine_;
  std::vector<CExpression> expressions_;  ///< By node.
  std::vector<uint32_t> uses_;
  uint32_t printed_ = 0;  ///< The nodes before this have expressions.
  uint32_t temporaries_ = 0;
  std::string heading_, text_;
};

class FilePrinter {
 public:
  FilePrinter(const GrownAdult& adult, const LatticeWorld& world, const std::string& prefix)
      : adult_(adult),
        circuit_(adult.circuit),
        world_(world),
        medium_(world.tissue, ir::SimdLevel::Baseline),
        prefix_(prefix),
        machine_(prefix, world.tissue.chemistry.threshold) {}

  std::string print(std::string_view title) const {
    std::string safeTitle = printable(title);
    std::ranges::replace(safeTitle, '/', '_');  // So that it can neither end nor start a comment.
    // These come first, since the machine defines only the helpers that they call.
    const std::string body = step();
    const std::string diffusion = diffuseFunction();
    return fmt::format(
        fmt::runtime(kTemplate), fmt::arg("title", safeTitle), fmt::arg("seed", adult_.seed),
        fmt::arg("age", counted(adult_.age, "step")), fmt::arg("name", prefix_),
        fmt::arg("NAME", inCapitals(prefix_)), fmt::arg("sensors", world_.tissue.sensors),
        fmt::arg("actuators", world_.tissue.actuators),
        fmt::arg("ports", portEnum("IN", world_.sensorNames) + portEnum("OUT", world_.actuatorNames)),
        fmt::arg("members", members()), fmt::arg("helpers", machine_.helpers() + diffusion),
        fmt::arg("initial", initialValues()), fmt::arg("step", body),
        fmt::arg("begin_unfused", kBeginUnfused), fmt::arg("end_unfused", kEndUnfused));
  }

 private:
  uint32_t rows() const { return world_.tissue.size.height + 2; }
  uint32_t columns() const { return world_.tissue.size.width + 2; }

  /// A cell of an array, such as `spt0[3]`, becomes `spt0_3`.
  static std::string identifierOf(const std::string& port) {
    const auto [type, segment] = CellName::parse(port);
    NEURULA_ASSERT(isName(type));
    return segment ? fmt::format("{}_{}", type, *segment) : port;
  }

  // A port's name always gets a prefix or a suffix, so it cannot be a keyword or a macro.
  std::string portIndex(std::string_view direction, const std::string& name) const {
    return inCapitals(fmt::format("{}_{}_{}", prefix_, direction, identifierOf(name)));
  }

  std::string portEnum(std::string_view direction, std::span<const std::string> names) const {
    std::vector<std::string> indices;
    for (const std::string& name : names) indices.push_back(portIndex(direction, name));
    if (indices.empty()) return {};
    return fmt::format("enum {{ {} }};\n", fmt::join(indices, names.size() > 4 ? ",\n       " : ", "));
  }

  std::string levelAt(const Circuit::Field& field, Site site) const {
    const Position position = medium_.grid().position(site);
    return fmt::format("state->{}[{}][{}]", spell(field.substrate), position.y + 1, position.x + 1);
  }

  bool hasState() const { return !circuit_.states.empty() || !circuit_.fields.empty(); }

  std::string members() const {
    if (!hasState()) return "  float unused; /* C has no empty struct. */\n";
    std::string text;
    for (const Circuit::State& state : circuit_.states)
      text += fmt::format("  float {};\n", nameOf(state.variable));
    for (const Circuit::Field& field : circuit_.fields)
      text += fmt::format("  float {}[{}][{}];\n", spell(field.substrate), rows(), columns());
    if (!circuit_.fields.empty()) text += fmt::format("  float scratch[{}][{}];\n", rows(), columns());
    return text;
  }

  /// Without designators, so that C++ can read it too.
  std::string initialValues() const {
    if (!hasState()) return "    0\n";
    std::string text;
    for (const Circuit::State& state : circuit_.states)
      text += fmt::format("    /* {} */ {},\n", nameOf(state.variable),
                          CExpression::of(state.variable.initial).text);
    for (const Circuit::Field& field : circuit_.fields) {
      text += fmt::format("    /* {} */ {{\n      {{0}},\n", spell(field.substrate));
      for (uint32_t y = 0; y < world_.tissue.size.height; ++y) {
        text += "      {0";
        for (uint32_t x = 0; x < world_.tissue.size.width; ++x)
          text += ", " + CExpression::of(field.initial[medium_.grid().site({x, y})]).text;
        text += "},\n";
      }
      text += "    },\n";
    }
    return circuit_.fields.empty() ? text : text + "    /* scratch */ {{0}},\n";
  }

  std::string diffuseFunction() const {
    if (circuit_.fields.empty()) return {};
    const CExpression diffused = rules::diffused<CMachine, CExpression>(
        machine_, {CExpression::of(medium_.kept()), CExpression::of(medium_.shared())}, {"old[y][x]"},
        {{"sides"}, {"north"}, {"south"}}, CMachine::one());
    return fmt::format(fmt::runtime(kDiffuse), fmt::arg("name", prefix_), fmt::arg("rows", rows()),
                       fmt::arg("columns", columns()), fmt::arg("diffused", diffused.text));
  }

  void defineInputs(StepPrinter& body) const {
    const auto sensors = std::span(circuit_.inputs).first(world_.tissue.sensors);
    for (size_t index = 0; index < sensors.size(); ++index) {
      if (sensors[index].isConstant()) continue;
      const std::string& name = world_.sensorNames[index];
      body.define(sensors[index], identifierOf(name) + "_in",
                  machine_.clamp({fmt::format("inputs[{}]", portIndex("IN", name))}));
    }
    if (circuit_.readsReward())
      body.define(circuit_.inputs.back(), "last_reward", machine_.clamp({"reward"}));

    std::vector<std::string_view> unused;
    if (!hasState()) unused.emplace_back("(void)state");
    if (std::ranges::all_of(sensors, &Value::isConstant)) unused.emplace_back("(void)inputs");
    if (!circuit_.readsReward()) unused.emplace_back("(void)reward");
    if (circuit_.outputs.empty()) unused.emplace_back("(void)outputs");
    if (!unused.empty()) body.line(fmt::format("{}", fmt::join(unused, ", ")));
  }

  std::string step() const {
    StepPrinter body(circuit_, machine_);
    body.paragraph("The inputs.");
    defineInputs(body);

    body.paragraph("What the last step left.");
    for (const Circuit::State& state : circuit_.states)
      body.define(state.now, nameOf(state.variable), {"state->" + nameOf(state.variable)});
    for (const Circuit::Field& field : circuit_.fields) {
      for (const auto& [site, value] : field.readings) {
        const auto [x, y] = medium_.grid().position(site);
        body.define(value, fmt::format("{}_at_{}_{}", spell(field.substrate), x, y), {levelAt(field, site)});
      }
    }

    body.paragraph("The actuators.");
    for (size_t index = 0; index < circuit_.outputs.size(); ++index)
      body.line(fmt::format("outputs[{}] = {}", portIndex("OUT", world_.actuatorNames[index]),
                            body.evaluate(circuit_.outputs[index]).text));

    body.paragraph("The neurons.");
    for (const Circuit::State& state : circuit_.states)
      body.line(fmt::format("state->{} = {}", nameOf(state.variable), body.evaluate(state.next).text));

    body.paragraph("The external proteins.");
    for (const Circuit::Field& field : circuit_.fields) {
      for (const auto& [site, value] : field.deposits) {
        const CExpression level{levelAt(field, site)};
        const CExpression raised = machine_.min(CMachine::add(level, body.evaluate(value)), CMachine::one());
        body.line(fmt::format("{} = {}", level.text, raised.text));
      }
      body.line(fmt::format("{}_diffuse(state->{}, state->scratch)", prefix_, spell(field.substrate)));
    }
    return body.text();
  }

  const GrownAdult& adult_;
  const Circuit& circuit_;
  const LatticeWorld& world_;
  Medium medium_;
  const std::string& prefix_;
  CMachine machine_;
};

}  // namespace

std::string printC(const GrownAdult& adult, const LatticeWorld& world, const std::string& prefix,
                   std::string_view title) {
  NEURULA_ASSERT(isName(prefix));
  return FilePrinter(adult, world, prefix).print(title);
}

}  // namespace neurula
