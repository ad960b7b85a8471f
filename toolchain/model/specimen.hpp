#pragma once

#include "compiler/check/module.hpp"
#include "runtime/model/world.hpp"
#include "runtime/world/world_file.hpp"

namespace neurula {

/// A genome as it was loaded from its files, and checked against its world.
struct Specimen {
  Module module;
  std::shared_ptr<const World> world;
  std::shared_ptr<const WorldFile> worldFile;
  std::string scenario;  ///< Which of the file's the world is. Empty for none.
};

}  // namespace neurula
