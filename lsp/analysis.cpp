#include "lsp/analysis.hpp"

#include "compiler/check/lints/lint.hpp"
#include "compiler/syntax/scanner.hpp"

namespace neurula::lsp {

Analysis::Analysis(std::string itsUri, const SourcePtr& source, const FileProvider& files, Loader& loader)
    : uri(std::move(itsUri)), module(check(source, &files)), positions(source) {
  try {
    const std::shared_ptr<const WorldFile> worldFile = loader.worldFileFor(source->name());
    world = loader.worldFor(worldFile, {}, module.genome);
    const Setup setup = worldFile->setupFor("");
    worldIsGiven =
        !traitsOf(world->model()).genomeSizesPeriphery || setup.task || setup.sensors || setup.actuators;
    checkAgainstWorld(module, world->periphery());
  } catch (const Error& error) {
    const std::string_view message = error.what();
    worldError = message.substr(0, message.find('\n'));
  }
  lint(module);
}

const Module::Mention* Analysis::mentionAt(uint32_t offset) const {
  const auto found = std::ranges::find_if(module.mentions, [&](const Module::Mention& mention) {
    return mention.file == &file() && mention.span.touches(offset);
  });
  return found == module.mentions.end() ? nullptr : &*found;
}

std::optional<uint32_t> Analysis::geneAt(uint32_t offset) const {
  for (uint32_t index = 0; index < module.genes.size(); ++index)
    if (module.genes[index].file == &file() && module.genes[index].syntax->span.touches(offset)) return index;
  return std::nullopt;
}

const syntax::Item* Analysis::itemAt(uint32_t offset) const {
  const auto found = std::ranges::lower_bound(file().items, offset, {},
                                              [](const syntax::Item& item) { return item.span.end; });
  return found != file().items.end() && found->span.touches(offset) ? &*found : nullptr;
}

bool Analysis::inComment(uint32_t offset) const {
  const auto found = std::ranges::lower_bound(file().comments, offset, {}, &Span::end);
  return found != file().comments.end() && found->begin < offset;
}

std::optional<ir::Op> Analysis::operationOf(const syntax::Tree& in, const syntax::Token& name) {
  return ir::parseOperation(syntax::plainSpelling(in.text(name)));
}

}  // namespace neurula::lsp
