// Worlds as the text of a world file.
#pragma once

#include "runtime/model/world.hpp"

namespace neurula {

/// A world with the name that it has as a scenario.
struct NamedWorld {
  std::string scenario;
  std::shared_ptr<const World> world;
};

/// A world file that gives this world, and needs no other file. It has no expectations.
std::string toToml(const World& world);

/// A world file that gives these worlds with their expectations, less the `needs` of those. Several worlds
/// become scenarios, and must have different names. With `statesRule`, a world without expectations gets its
/// task's own rule as one, so that `neurula test` checks that.
std::string toToml(std::span<const NamedWorld> worlds, bool statesRule);

/// A world file less some of its keys, each given by its table and its name.
std::string withoutKeys(std::string_view toml,
                        std::span<const std::pair<std::string_view, std::string_view>> keys);

}  // namespace neurula
