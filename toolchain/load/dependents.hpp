#pragma once

#include <map>
#include <set>

#include "compiler/check/lints/fixes.hpp"
#include "runtime/world/world_file.hpp"
#include "support/files.hpp"

namespace neurula {

/// How many entries of a folder tree are looked at where the user should not be kept waiting.
inline constexpr size_t kQuickSearchEntries = 50'000;

/// The genomes among the first `maxEntries` entries of a folder tree. It passes over hidden and unreadable
/// folders.
std::vector<Path> genomesUnder(const Path& folder, size_t maxEntries);

/// Finds what a fix to a genome file must leave working: the genomes that use the file, and the expectations
/// that name their genes or cells.
class DependentFinder {
 public:
  /// `files` and `chosenWorld` must outlive this. The latter, if not null, is the world of every genome.
  /// `maxEntries` limits the search of the tree under a file's own folder.
  DependentFinder(const FileProvider& files, const WorldFile* chosenWorld, size_t maxEntries)
      : files_(files), chosenWorld_(chosenWorld), maxEntries_(maxEntries) {}

  /// Makes a genome known as a possible user. One that cannot be read is passed over.
  void addGenome(const std::string& name);
  void addTree(const Path& folder, size_t maxEntries);

  /// The file itself, and its users: those that were added, those under the file's folder, and those that
  /// lie directly in a folder above it. Throws `Error` where the world of one may name either and cannot be
  /// read.
  std::vector<Dependent> find(const std::string& name);

 private:
  /// What lies directly in a folder.
  struct Listing {
    std::vector<Path> genomes;
    Dependent shared;  ///< With what the worlds name that no genome has beside it.
  };

  const Listing& list(const Path& folder);
  Dependent asDependent(const std::string& name);

  const FileProvider& files_;
  const WorldFile* chosenWorld_;
  size_t maxEntries_;
  std::set<Path> addedGenomes_, searchedFolders_;
  std::map<Path, Listing> listings_;
  /// For a file's identity, the names of the genomes that are or use that file.
  std::map<std::string, std::vector<std::string>> users_;
};

}  // namespace neurula
