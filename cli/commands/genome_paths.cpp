#include "cli/commands/genome_paths.hpp"

#include <algorithm>
#include <iterator>

#include "support/error.hpp"
#include "support/text.hpp"
#include "toolchain/system/installation.hpp"

namespace neurula::cli {
namespace {

namespace fs = std::filesystem;

/// A hint that names `meant` if there is such a file.
std::string suggestFile(const Path& meant, std::string_view otherwise) {
  std::error_code absent;
  return fs::is_regular_file(meant, absent) ? fmt::format("did you mean {}?", printable(meant.string()))
                                            : std::string(otherwise);
}

Path locateGenomeOrFolder(const Path& typed) {
  Path path = orInStandardLibrary(typed);
  if (std::error_code absent; path.extension() == ".toml" && fs::is_regular_file(path, absent))
    throw Error(fmt::format("{} is a world, and a genome belongs here", printable(typed.string())),
                suggestFile(Path(path).replace_extension(".genome"),
                            "name a .genome file, and give the world as `--world`"));
  return path;
}

}  // namespace

Path orInStandardLibrary(const Path& path) {
  const Path folder = "stdlib-genomes";
  if (std::error_code absent;
      path.empty() || *path.begin() != folder || fs::exists(fs::symlink_status(folder, absent)))
    return path;
  return (standardLibraryFolder() / path.lexically_relative(folder)).lexically_normal();
}

Path locateGenome(const Path& path) {
  Path found = locateGenomeOrFolder(path);
  if (std::error_code absent; found != "-" && fs::is_directory(found, absent))
    throw Error(fmt::format("{} is a folder, and this command takes one genome", printable(path.string())),
                suggestFile(found / "best.genome", "name one of its .genome files"));
  return found;
}

std::vector<Path> locateGenomes(std::span<const Path> paths) {
  std::vector<Path> found;
  std::ranges::transform(paths, std::back_inserter(found), locateGenomeOrFolder);
  return found;
}

}  // namespace neurula::cli
