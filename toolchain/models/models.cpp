#include "toolchain/models/models.hpp"

#include "toolchain/embryo/model.hpp"
#include "toolchain/lattice/model.hpp"

namespace neurula {

std::span<const Model* const> allModels() {
  static const std::array models{&latticeModel(), &embryoModel()};
  return models;
}

const Model& modelOf(ir::Model id) { return **std::ranges::find(allModels(), id, &Model::id); }

const Model& modelFor(const Setup& setup, ir::Model fallback) {
  for (const Model* model : allModels())
    if (model->isChosenBy(setup)) return *model;
  return modelOf(fallback);
}

std::shared_ptr<const World> resolveWorld(const Setup& setup, ir::Model model, ir::Periphery named) {
  const Model& chosen = modelFor(setup, model);
  if (chosen.id() != model)
    throw Error(fmt::format("this world is for the {} model, and the genome for the {}", nameOf(chosen.id()),
                            nameOf(model)),
                fmt::format("a genome for this world starts with `model {}`", nameOf(chosen.id())));
  return chosen.resolve(setup, named);
}

WorldFile parseWorldFile(const SourcePtr& source, const std::optional<Path>& folder) {
  std::vector<ModelSyntax> syntaxes;
  for (const Model* model : allModels()) syntaxes.push_back(model->syntax());
  return WorldFile::parse(source, folder, syntaxes);
}

WorldFile readWorldFile(const Path& path) {
  return parseWorldFile(readSource(path, kDataLimitInMiB), path.parent_path());
}

}  // namespace neurula
