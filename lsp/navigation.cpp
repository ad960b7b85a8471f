#include "lsp/features.hpp"

namespace neurula::lsp {
namespace {

Json location(const Query& query, const SourcePtr& source, Span span) {
  return {{"uri", query.workspace.uriOf(*source)}, {"range", Positions(source).range(span)}};
}

std::string_view nameIn(const Module& module, const Module::Mention& mention) {
  return mention.name == Module::kNoName ? "" : module.names[mention.name].text();
}

/// A name stands for itself, and a bare substrate for every way of writing it.
bool mentionsSame(const Module& module, const Module::Mention& mention, std::string_view name,
                  std::optional<ir::Operand> value) {
  return name.empty() ? value && mention.value == value : nameIn(module, mention) == name;
}

/// Where a substrate is the operand of a command that makes it.
std::vector<std::pair<const syntax::Tree*, Span>> makersOf(const Module& module,
                                                           std::optional<ir::Operand> substrate) {
  std::vector<std::pair<const syntax::Tree*, Span>> makers;
  for (uint32_t gene = 0; gene < module.genome.size(); ++gene) {
    for (const ir::Item& command : module.genome[gene].commands) {
      if (command.operand != substrate ||
          info(command.op, module.genome.model()).operandUse() != ir::OperandUse::Makes)
        continue;
      const std::pair maker(module.genes[gene].file, module.syntaxOf(command).operand.span);
      if (makers.empty() || makers.back() != maker) makers.push_back(maker);
    }
  }
  return makers;
}

}  // namespace

Occurrences::Occurrences(const Query& query, const Module::Mention& mention) {
  const Module& own = query.analysis.module;
  const std::string_view name = nameIn(own, mention);
  std::set<std::string> searched;
  std::set<std::string> files{query.workspace.identify(own.root().source->name())};
  // A user of one file that mentions it may use another that does, and that one has users of its own.
  while (files != searched) {
    searched = files;
    modules = query.workspace.usersOf(files);
    for (const auto& module : modules) {
      std::map<const syntax::Tree*, FileMentions*> known;
      for (const Module::Mention& each : module->mentions) {
        if (!mentionsSame(*module, each, name, mention.value)) continue;
        FileMentions*& found = known[each.file];
        if (found == nullptr) {
          found = &byUri[query.workspace.uriOf(*each.file->source)];
          found->source = each.file->source;
          if (!name.empty()) files.insert(query.workspace.identify(each.file->source->name()));
        }
        found->spans[each.span] = each.defines;
      }
    }
  }
}

Json definition(const Query& query) {
  const Module& module = query.analysis.module;
  const uint32_t offset = query.offset();
  Json locations = Json::array();
  for (const auto& [user, path, used] : module.inclusions)
    if (user == &module.root() && path.touches(offset))
      locations.push_back(location(query, used->source, {}));

  const Module::Mention* mention = query.analysis.mentionAt(offset);
  if (mention == nullptr) return locations;
  if (mention->name != Module::kNoName) {
    const Module::Name& name = module.names[mention->name];
    locations.push_back(location(query, name.file->source, name.syntax->name.span));
  } else {
    constexpr size_t kMaxMakers = 100;
    for (const auto makers = makersOf(module, mention->value);
         const auto& [file, span] : makers | std::views::take(kMaxMakers))
      locations.push_back(location(query, file->source, span));
  }
  return locations;
}

Json references(const Query& query) {
  Json locations = Json::array();
  const Module::Mention* mention = query.analysis.mentionAt(query.offset());
  if (mention == nullptr) return locations;
  const bool withDefinitions = query.params.value("/context/includeDeclaration"_json_pointer, true);
  for (const Occurrences occurrences(query, *mention); const auto& [uri, file] : occurrences.byUri) {
    const Positions positions(file.source);
    for (const auto& [span, defines] : file.spans)
      if (withDefinitions || !defines) locations.push_back({{"uri", uri}, {"range", positions.range(span)}});
  }
  return locations;
}

Json highlights(const Query& query) {
  enum Kind : uint8_t { kRead = 2, kWrite = 3 };
  const Module& module = query.analysis.module;
  Json list = Json::array();
  const Module::Mention* mention = query.analysis.mentionAt(query.offset());
  if (mention == nullptr) return list;
  const auto found = makersOf(module, mention->value);
  const std::set makers(found.begin(), found.end());
  for (const Module::Mention& each : module.mentions) {
    if (each.file != &module.root() || !mentionsSame(module, each, nameIn(module, *mention), mention->value))
      continue;
    list.push_back({{"range", query.range(each.span)},
                    {"kind", each.defines || makers.contains({each.file, each.span}) ? kWrite : kRead}});
  }
  return list;
}

}  // namespace neurula::lsp
