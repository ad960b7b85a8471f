// The paths of genomes and worlds, as people type them on a command line.
#pragma once

#include <span>
#include <vector>

#include "support/files.hpp"

namespace neurula::cli {

/// The path itself, unless it starts with `stdlib-genomes` and the current folder has nothing of that name.
/// It is then in the installed standard library, so that the manual's examples work outside a checkout. Only
/// a command that leaves the file as it is may ask this.
Path orInStandardLibrary(const Path& path);

/// The one genome that a command takes. Throws `Error`, with what was probably meant, for a folder or a
/// world.
Path locateGenome(const Path& path);
/// The same for genomes and folders of them, which `findGenomes` can then expand.
std::vector<Path> locateGenomes(std::span<const Path> paths);

}  // namespace neurula::cli
