#include "lsp/world_features.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "lsp/hover_text.hpp"
#include "lsp/toml_cursor.hpp"
#include "runtime/tasks/built_in_tasks.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::lsp {
namespace {

/// The table of keys, and after it those that the models add.
const std::vector<WorldKey>& allWorldKeys() {
  static const std::vector<ModelSyntax> syntaxes = [] {
    std::vector<ModelSyntax> all;
    for (const Model* model : allModels())
      if (ModelSyntax syntax = model->syntax(); !syntax.table.empty()) all.push_back(std::move(syntax));
    return all;
  }();
  static const std::vector<WorldKey> keys = [] {
    std::vector<WorldKey> all(worldKeys().begin(), worldKeys().end());
    for (const ModelSyntax& syntax : syntaxes) {
      all.push_back({"", syntax.table, "The settings of the model of this name.", WorldKey::Shape::Table});
      for (const std::string& name : syntax.keys)
        all.push_back({syntax.table, name, "A setting of this model."});
    }
    return all;
  }();
  return keys;
}

/// The texts that a key can have, where those are few.
std::vector<std::string> choicesFor(std::span<const std::string> path) {
  const std::string key = fmt::to_string(fmt::join(path, "."));
  if (key.ends_with("task.name")) return builtInTaskNames();
  if (key.ends_with("tissue.layout")) return {kLayoutNames.begin(), kLayoutNames.end()};
  return {};
}

Json completeInWorld(const WorldAnalysis& analysis, const TomlCursor& cursor) {
  constexpr int kPropertyKind = 10;
  constexpr int kValueKind = 12;
  Json items = Json::array();
  const auto add = [&](std::string_view label, const std::string& text, int kind) -> Json& {
    const Json edit{{"range", analysis.positions.range(cursor.word)}, {"newText", text}};
    return items.emplace_back(Json{{"label", label}, {"kind", kind}, {"textEdit", edit}});
  };
  if (cursor.part == TomlCursor::Part::Value) {
    for (const std::string& choice : choicesFor(cursor.path))
      add(choice, cursor.isInString ? choice : fmt::format("\"{}\"", choice), kValueKind);
  } else if (cursor.part != TomlCursor::Part::Comment) {
    for (const WorldKey& key : keysAt(cursor.path))
      if (cursor.part == TomlCursor::Part::Key || key.shape != WorldKey::Shape::Value)
        add(key.name, std::string(key.name), kPropertyKind)["documentation"] = key.meaning;
  }
  return items;
}

Json hoverInWorld(const WorldAnalysis& analysis, const TomlCursor& cursor, const ClientCapabilities& client) {
  if (cursor.part != TomlCursor::Part::Key && cursor.part != TomlCursor::Part::Header) return nullptr;
  const std::vector<WorldKey> keys = keysAt(cursor.path);
  const auto key = std::ranges::find(keys, analysis.source->text(cursor.word), &WorldKey::name);
  if (key == keys.end()) return nullptr;
  HoverText note(client.markdownHovers);
  note.add(key->meaning);
  if (key->shape == WorldKey::Shape::Tables)
    note.add("There can be several, so its header has double brackets.");
  return note.toHover(analysis.positions.range(cursor.word));
}

}  // namespace

std::vector<WorldKey> keysAt(std::span<const std::string> path) {
  const bool isInScenario = !path.empty() && path.front() == "scenario";
  const std::string table = fmt::to_string(fmt::join(path.subspan(isInScenario ? 1 : 0), "."));
  const std::string_view own = isInScenario ? "scenario" : WorldKey::kFile;
  std::vector<WorldKey> keys;
  std::ranges::copy_if(allWorldKeys(), std::back_inserter(keys), [&](const WorldKey& key) {
    return key.table == table || (table.empty() && key.table == own);
  });
  return keys;
}

Json worldDiagnostics(const WorldAnalysis& analysis) {
  Json list = Json::array();
  for (const auto& [span, message, isError] : analysis.findings)
    list.push_back({{"range", analysis.positions.range(span)},
                    {"severity", isError ? 1 : 2},
                    {"source", "neurula"},
                    {"message", message}});
  return list;
}

Json answerForWorld(std::string_view method, const WorldAnalysis& analysis, const ClientCapabilities& client,
                    const Json& params) {
  const bool isHover = method == "textDocument/hover";
  if (!analysis.isWorld || (!isHover && method != "textDocument/completion")) return nullptr;
  const TomlCursor cursor =
      TomlCursor::at(analysis.source->text(), analysis.positions.offsetOf(params.at("position")));
  return isHover ? hoverInWorld(analysis, cursor, client) : completeInWorld(analysis, cursor);
}

}  // namespace neurula::lsp
