// The cell types that a world's claims name, as its genome has them.
#pragma once

#include "compiler/check/module.hpp"
#include "runtime/world/world_file.hpp"

namespace neurula {

/// The names in claims that are no substrates, and none of the world's names for its sensors and actuators.
std::vector<std::string> possibleLetNames(const WorldFile& file);

/// Whether a name means something in the world's claims by itself, and so cannot stand for a `let` there.
bool isOwnName(const WorldFile& file, std::string_view name);
/// Where the claims use one of the genome's `let` names, in the text that the world was parsed from.
std::vector<Origin> usesOfLetName(const Module& genome, const WorldFile& file, const std::string& name);

/// The world with the spelling of a cell type in place of each of the genome's `let` names in its claims.
WorldFile withNamesOf(const Module& genome, WorldFile file);
/// The same for the genome at a path, if there is one. Throws `Error` where it cannot be read.
WorldFile withNamesOf(const Path& genome, WorldFile file);

/// A claim that counts neurons or synapses of a type which the genome never makes, so that the count is
/// always 0.
struct UnmadeType {
  Origin origin;
  std::string message;
};

std::vector<UnmadeType> findUnmadeTypes(const WorldFile& file, const ir::Genome& genome);

}  // namespace neurula
