#include <map>

#include "compiler/check/lints/rules.hpp"

namespace neurula::lints {

void unusedName(Context& context) {
  const Module& module = context.module;
  std::vector<bool> used(module.names.size());
  for (const Module::Mention& mention : module.mentions)
    if (mention.name != Module::kNoName && !mention.defines) used[mention.name] = true;
  for (size_t index = 0; index < module.names.size(); ++index) {
    const Module::Name& name = module.names[index];
    if (used[index] || name.file != &module.root()) continue;
    Fix fix = context.removal("Remove this `let`", name.syntax->span);
    fix.keepsBehaviour = !module.genes.empty();  // A file of names alone is there for others to use.
    context
        .warn(Code::UnusedName, name.syntax->name.span,
              fmt::format("nothing uses the name {}", quote(name.text())), "use it, or remove it")
        .fix = fix;
  }
}

void twoNames(Context& context) {
  std::map<ir::Operand, const Module::Name*> firstNames;
  for (const Module::Name& name : context.module.names) {
    if (!name.value || name.value->is(ir::Kind::Number)) continue;
    const auto [entry, isFirst] = firstNames.emplace(*name.value, &name);
    const Module::Name* own = name.file == &context.module.root() ? &name : entry->second;
    if (isFirst || own->file != &context.module.root()) continue;
    context.warn(Code::TwoNames, own->syntax->name.span,
                 fmt::format("{} and {} are both `{}`", quote(entry->second->text()), quote(name.text()),
                             spell(*name.value)),
                 "give one of them another substrate, or use one name");
  }
}

}  // namespace neurula::lints
