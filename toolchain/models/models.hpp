// The list of models, and what can be asked of all of them at once.
#pragma once

#include "toolchain/model/model.hpp"

namespace neurula {

/// The first is the default.
std::span<const Model* const> allModels();
const Model& modelOf(ir::Model id);
/// The model that the setup can only be for, or else `fallback`.
const Model& modelFor(const Setup& setup, ir::Model fallback = ir::Model::Lattice);

/// The world that a setup gives a genome of a model. Throws `Error` where the setup is for another.
std::shared_ptr<const World> resolveWorld(const Setup& setup, ir::Model model, ir::Periphery named = {});

/// As `WorldFile::parse`, with every model's syntax.
WorldFile parseWorldFile(const SourcePtr& source, const std::optional<Path>& folder = std::nullopt);
WorldFile readWorldFile(const Path& path);

}  // namespace neurula
