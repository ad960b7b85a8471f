#include "toolchain/load/dependents.hpp"

#include <algorithm>
#include <ranges>
#include <utility>

#include "compiler/syntax/scanner.hpp"
#include "runtime/tables/rows_reader.hpp"
#include "support/text.hpp"
#include "toolchain/load/claim_names.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/models/models.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;

bool isFileOfType(const fs::directory_entry& entry, std::string_view extension) {
  std::error_code unreadable;
  return equalsIgnoringCase(entry.path().extension().string(), extension) &&
         entry.is_regular_file(unreadable);
}

Path absolutePath(const std::string& name) { return fs::absolute(name).lexically_normal(); }

/// Scanning is much quicker than checking, and most genomes use no other file.
bool hasUseStatement(SourcePtr source) {
  syntax::Tree tree{std::move(source)};
  syntax::scan(tree);
  return std::ranges::count(tree.tokens, syntax::TokenType::Use, &syntax::Token::type) > 0;
}

/// Adds the genes and the cells that a world's expectations name.
void addNamed(const WorldFile& world, Dependent& dependent) {
  for (const Expectation& expectation : world.expectations)
    for (const auto& [label, origin] : expectation.needs) dependent.needs.push_back(label);
  std::ranges::move(possibleLetNames(world), std::back_inserter(dependent.claimedNames));
}

/// A world that can name neither is not parsed, so its errors do not matter.
void addNamed(const Path& world, Dependent& dependent) {
  const std::string text = readBytes(world, kDataLimitInMiB);
  if (text.find("needs") != std::string::npos || text.find('(', text.find("that")) != std::string::npos)
    addNamed(readWorldFile(world), dependent);
}

}  // namespace

std::vector<Path> genomesUnder(const Path& folder, size_t maxEntries) {
  std::vector<Path> genomes;
  std::error_code error;
  fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied, error);
  for (size_t seen = 0; !error && entry != fs::recursive_directory_iterator() && seen < maxEntries;
       entry.increment(error), ++seen) {
    const std::string name = entry->path().filename();
    if (name.starts_with('.') || name == "node_modules") entry.disable_recursion_pending();
    if (isFileOfType(*entry, ".genome")) genomes.push_back(entry->path());
  }
  return genomes;
}

void DependentFinder::addGenome(const std::string& name) {
  if (!addedGenomes_.insert(absolutePath(name)).second) return;
  try {
    const SourcePtr source = files_.read(name);
    users_[files_.identify(name)].push_back(name);
    if (!hasUseStatement(source)) return;
    for (const Module module = check(source, &files_);
         const syntax::Tree& used : module.files | std::views::drop(1))
      users_[files_.identify(used.source->name())].push_back(name);
  } catch (const Error&) {
    return;  // No command could load it either.
  }
}

void DependentFinder::addTree(const Path& folder, size_t maxEntries) {
  for (const Path& genome : genomesUnder(folder, maxEntries)) addGenome(genome);
}

const DependentFinder::Listing& DependentFinder::list(const Path& folder) {
  const auto [place, isNew] = listings_.try_emplace(folder);
  Listing& listing = place->second;
  if (!isNew) return listing;
  std::error_code unreadable;
  std::vector<Path> worlds;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, unreadable)) {
    if (isFileOfType(entry, ".genome")) listing.genomes.push_back(entry.path());
    if (isFileOfType(entry, ".toml")) worlds.push_back(entry.path());
  }
  for (const Path& world : worlds) {
    if (fs::exists(Path(world).replace_extension(".genome"), unreadable)) continue;
    try {
      addNamed(world, listing.shared);
    } catch (const Error&) {
      continue;  // Not every TOML file is a world.
    }
  }
  return listing;
}

// A world with no genome of its own name is there for `--world`, and so may be meant for any genome beside
// it.
Dependent DependentFinder::asDependent(const std::string& name) {
  Dependent dependent = list(absolutePath(name).parent_path()).shared;
  dependent.name = name;
  const Path own = worldBeside(name);
  if (std::error_code absent; fs::is_regular_file(own, absent)) addNamed(own, dependent);
  if (chosenWorld_ != nullptr) addNamed(*chosenWorld_, dependent);
  std::ranges::sort(dependent.needs);
  dependent.needs.erase(std::ranges::unique(dependent.needs).begin(), dependent.needs.end());
  return dependent;
}

std::vector<Dependent> DependentFinder::find(const std::string& name) {
  const std::string identity = files_.identify(name);
  // Through a symbolic link, the file is in two folders.
  for (Path folder : {absolutePath(name).parent_path(), absolutePath(identity).parent_path()}) {
    if (!searchedFolders_.insert(folder).second) continue;
    addTree(folder, maxEntries_);
    for (Path below; below != folder; below = std::exchange(folder, folder.parent_path()))
      for (const Path& genome : list(folder).genomes) addGenome(genome);
  }
  std::vector<Dependent> dependents{asDependent(name)};
  for (const std::string& user : users_[identity])
    if (absolutePath(user) != absolutePath(name)) dependents.push_back(asDependent(user));
  return dependents;
}

}  // namespace neurula
