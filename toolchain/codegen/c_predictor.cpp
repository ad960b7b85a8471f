#include "toolchain/codegen/c_predictor.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"
#include "toolchain/codegen/c_machine.hpp"

namespace neurula {
namespace {

constexpr std::string_view kPredictorTemplate =
#include <embedded/predictor.c.in.inc>
    ;

/// Any bytes as a literal of plain ASCII. A question mark is escaped, since two of them may start a trigraph.
std::string stringLiteral(std::string_view text) {
  std::string literal = "\"";
  for (const char c : text) {
    const bool isPlain = c >= ' ' && c <= '~' && std::string_view("\"\\?").find(c) == std::string_view::npos;
    literal += isPlain ? std::string(1, c) : fmt::format("\\{:03o}", static_cast<unsigned char>(c));
  }
  return literal + '"';
}

std::string stringList(std::span<const std::string> texts) {
  std::vector<std::string> literals;
  std::ranges::transform(texts, std::back_inserter(literals), stringLiteral);
  return fmt::to_string(fmt::join(literals, ", "));
}

/// The statements that turn `outputs` into the result, as `Encoding::decode` does.
std::string decoding(const Encoding& encoding) {
  const std::vector<double>& scale = encoding.target.scale;
  if (!encoding.hasClasses())
    return fmt::format("  return {:#} + ((double)outputs[0] - {}) / {} * {:#};\n", scale[0],
                       ColumnEncoding::kMargin, ColumnEncoding::kSpan, scale[1] - scale[0]);
  if (encoding.target.categories.empty()) return "  return outputs[0] >= 0.5f;\n";
  return fmt::format(
      "  int best = 0;\n"
      "  for (int index = 1; index < {}; ++index)\n"
      "    if (outputs[index] > outputs[best]) best = index;\n"
      "  return best;\n",
      encoding.actuators());
}

}  // namespace

std::string printPredictor(const Encoding& encoding, uint32_t hold, const std::string& prefix) {
  std::string lists, columns;
  for (size_t index = 0; const auto& [name, scale, categories, missing, unit] : encoding.inputs) {
    const std::string scaleName = scale.empty() ? "0" : fmt::format("{}_scale_{}", prefix, index);
    const std::string listName = categories.empty() ? "0" : fmt::format("{}_categories_{}", prefix, index);
    if (!scale.empty())
      lists += fmt::format("static const double {}[] = {{{:#}}};\n", scaleName, fmt::join(scale, ", "));
    if (!categories.empty())
      lists += fmt::format("static const char* const {}[] = {{{}}};\n", listName, stringList(categories));
    columns += fmt::format("    /* {} */ {{{}, {}, {}, {}, {:#}}},\n", index++, stringLiteral(name),
                           scale.size() + categories.size(), scaleName, listName, missing);
  }

  std::string returns = "It returns the target in its own units.", declaration, definition;
  if (encoding.hasClasses()) {
    const std::vector<std::string>& named = encoding.target.categories;
    const std::string signature = fmt::format("const char* {}_class_name(int number)", prefix);
    returns = "It returns the number of a class.";
    declaration = fmt::format("\n/* The name of a class, in UTF-8. */\n{};\n", signature);
    definition =
        fmt::format("\n{} {{\n  static const char* const names[] = {{{}}};\n  return names[number];\n}}\n",
                    signature, stringList(named.empty() ? std::vector<std::string>{"0", "1"} : named));
  }
  return fmt::format(fmt::runtime(kPredictorTemplate), fmt::arg("name", prefix),
                     fmt::arg("NAME", inCapitals(prefix)), fmt::arg("count", encoding.inputs.size()),
                     fmt::arg("returns", returns), fmt::arg("type", encoding.hasClasses() ? "int" : "double"),
                     fmt::arg("class_declaration", declaration), fmt::arg("class_definition", definition),
                     fmt::arg("lists", lists.empty() ? lists : lists + '\n'), fmt::arg("columns", columns),
                     fmt::arg("margin", ColumnEncoding::kMargin), fmt::arg("span", ColumnEncoding::kSpan),
                     fmt::arg("hold", hold), fmt::arg("decode", decoding(encoding)),
                     fmt::arg("begin_unfused", kBeginUnfused), fmt::arg("end_unfused", kEndUnfused));
}

}  // namespace neurula
