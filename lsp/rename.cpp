#include <optional>

#include "compiler/check/formula.hpp"
#include "compiler/check/name_table.hpp"
#include "lsp/features.hpp"
#include "toolchain/load/claim_names.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/models/models.hpp"
#include "toolchain/system/installation.hpp"

namespace neurula::lsp {
namespace {

[[noreturn]] void refuse(const std::string& why) {
  throw ResponseError(ResponseError::Code::RequestFailed, why);
}

const syntax::Gene* labelAt(const Analysis& analysis, uint32_t offset) {
  const std::optional<uint32_t> index = analysis.geneAt(offset);
  const syntax::Gene* gene = index ? analysis.module.genes[*index].syntax : nullptr;
  return gene != nullptr && gene->label.isValid() && gene->label.span.touches(offset) ? gene : nullptr;
}

const Module::Mention* nameableAt(const Analysis& analysis, uint32_t offset) {
  const Module::Mention* mention = analysis.mentionAt(offset);
  return mention != nullptr && (mention->value || mention->name != Module::kNoName) ? mention : nullptr;
}

void requireFree(const Module& module, const std::string& name) {
  const auto holder = std::ranges::find(module.names, name, &Module::Name::text);
  if (holder != module.names.end())
    refuse(fmt::format("{} is already a name in {}", quote(name),
                       Path(holder->file->source->name()).filename().string()));
}

/// The world beside a genome, as the editor has it. A rename has to see all that a world names, so one with
/// an error is refused.
std::optional<WorldFile> ownWorldOf(const Workspace& workspace, const Module& genome) {
  const Path own = genome.root().source->name();
  const std::optional<std::string> name = workspace.find(own, worldBeside(own).string());
  if (!name) return std::nullopt;
  try {
    return parseWorldFile(workspace.read(*name), own.parent_path());
  } catch (const Error& error) {
    refuse(fmt::format("{} may use this name, so mend it first: {}", Path(*name).filename().string(),
                       error.message()));
  }
}

void addEdit(const Query& query, const SourcePtr& source, Span span, const std::string& text, Json& changes) {
  changes[query.workspace.uriOf(*source)].push_back(
      {{"range", Positions(source).range(span)}, {"newText", text}});
}

/// Follows a label of the queried file into the `needs` of a genome that is or uses that file.
void renameInNeeds(const Query& query, const Module& user, std::string_view old, const std::string& label,
                   Json& changes) {
  const Workspace& workspace = query.workspace;
  const std::optional<uint32_t> gene = lookUpGene(user, old);
  if (!gene || workspace.identify(user.genes[*gene].file->source->name()) !=
                   workspace.identify(query.analysis.file().source->name()))
    return;
  const std::optional<WorldFile> world = ownWorldOf(workspace, user);
  if (!world) return;
  for (const Expectation& expectation : world->expectations)
    for (const auto& [needed, origin] : expectation.needs)
      if (needed == old) addEdit(query, origin.source, origin.span, fmt::format("\"{}\"", label), changes);
}

void renameInClaims(const Query& query, const Module& user, const std::string& old, const std::string& name,
                    Json& changes) {
  const std::optional<WorldFile> world = ownWorldOf(query.workspace, user);
  if (!world) return;
  for (const Origin& use : usesOfLetName(user, *world, old)) {
    if (isOwnName(*world, name))
      refuse(fmt::format("{} has another meaning in {}", quote(name),
                         Path(use.source->name()).filename().string()));
    addEdit(query, use.source, use.span, name, changes);
  }
}

Json renameLabel(const Query& query, const syntax::Gene& gene, const std::string& label) {
  const syntax::Tree& file = query.analysis.file();
  if (!isName(label) && (label.empty() || !std::ranges::all_of(label, isDigit)))
    refuse("a label is a number or a name");
  for (const Module::GeneOrigin& other : query.analysis.module.genes)
    if (other.file == &file && other.syntax != &gene && file.text(other.syntax->label) == label)
      refuse("another gene has that label");
  Json changes{{query.analysis.uri, Json::array({query.textEdit({gene.label.span, label})})}};
  for (const auto& user : query.workspace.usersOf({query.workspace.identify(file.source->name())}))
    renameInNeeds(query, *user, file.text(gene.label), label, changes);
  return changes;
}

Json renameName(const Query& query, const Module::Mention& mention, const std::string& name) {
  const Occurrences occurrences(query, mention);
  for (const auto& module : occurrences.modules) requireFree(*module, name);
  const std::string library = query.workspace.identify(standardLibraryFolder()) + '/';
  const bool editsLibrary =
      query.workspace.identify(query.analysis.file().source->name()).starts_with(library);
  Json changes = Json::object();
  for (const auto& [uri, file] : occurrences.byUri) {
    if (!editsLibrary && query.workspace.identify(file.source->name()).starts_with(library))
      refuse("this name belongs to the standard library");
    const Positions positions(file.source);
    for (const auto& [span, defines] : file.spans)
      changes[uri].push_back({{"range", positions.range(span)}, {"newText", name}});
  }
  const std::string old(query.analysis.module.names[mention.name].text());
  for (const auto& user : occurrences.modules) renameInClaims(query, *user, old, name, changes);
  return changes;
}

/// After the `model`, `use` and `let` lines at the top, or else above the first gene and the comments that
/// touch it.
uint32_t placeForLet(const syntax::Tree& file) {
  const Source& source = *file.source;
  const auto gene = std::ranges::find_if(
      file.statements, [](const auto& statement) { return std::holds_alternative<syntax::Gene>(statement); });
  if (gene == file.statements.end()) return spanOf(file.statements.back()).begin;
  uint32_t line = source.lineOf(spanOf(*gene).begin);
  if (gene != file.statements.begin()) {
    const uint32_t last = source.lineOf(spanOf(gene[-1]).end);
    return last < line ? source.line(last + 1).begin : spanOf(*gene).begin;
  }
  while (line > 0 && trim(source.text(source.line(line - 1))).starts_with('#')) --line;
  return source.line(line).begin;
}

/// Only this file changes, so that those that it uses can still stand alone.
Json nameSubstrate(const Query& query, ir::Operand value, const std::string& name) {
  const Module& module = query.analysis.module;
  const syntax::Tree& file = query.analysis.file();
  for (const auto& user : query.workspace.usersOf({query.workspace.identify(file.source->name())}))
    requireFree(*user, name);
  const uint32_t place = placeForLet(file);
  Json edits = Json::array({query.textEdit(
      {{place, place}, fmt::format("let {} = {}{}", name, spell(value), file.source->lineEnd())})});
  for (const Module::Mention& mention : module.mentions)
    if (mention.file == &file && mention.name == Module::kNoName && mention.value == value &&
        query.analysis.itemAt(mention.span.begin) != nullptr)
      edits.push_back(query.textEdit({mention.span, name}));
  return {{query.analysis.uri, std::move(edits)}};
}

}  // namespace

Json prepareRename(const Query& query) {
  if (const syntax::Gene* gene = labelAt(query.analysis, query.offset()))
    return query.range(gene->label.span);
  const Module::Mention* mention = nameableAt(query.analysis, query.offset());
  return mention == nullptr ? Json() : query.range(mention->span);
}

Json rename(const Query& query) {
  const std::string name = query.params.at("newName");
  if (const syntax::Gene* gene = labelAt(query.analysis, query.offset()))
    return {{"changes", renameLabel(query, *gene, name)}};
  const Module::Mention* mention = nameableAt(query.analysis, query.offset());
  if (mention == nullptr) refuse("there is nothing to rename here");
  if (query.analysis.file().source->text(mention->span) == name) return nullptr;
  if (!isName(name)) refuse("a name has only letters, digits and `_`, and does not start with a digit");
  // A name `axis` would hide the axis from the genes that follow it.
  if (isReservedName(name) || ir::namesBodyAxis(name))
    refuse(fmt::format("{} has a meaning of its own", quote(name)));
  const bool isBare = mention->name == Module::kNoName && mention->value;
  return {{"changes", isBare ? nameSubstrate(query, mention->value.value_or(ir::Operand()), name)
                             : renameName(query, *mention, name)}};
}

}  // namespace neurula::lsp
