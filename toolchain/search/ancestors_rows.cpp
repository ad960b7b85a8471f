#include "toolchain/search/ancestors_rows.hpp"

#include <algorithm>
#include <set>

#include "runtime/data/searched_rows.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/models/models.hpp"

namespace neurula {
namespace {

std::vector<Setup> everySetupOf(const WorldFile& file) {
  std::vector<Setup> setups{file.base};
  for (const Scenario& scenario : file.scenarios) setups.push_back(file.setupFor(scenario));
  return setups;
}

bool asksForData(const EvolveRequest& request) {
  if (request.world.task) return request.world.task->isData;
  return request.worldFile && std::ranges::any_of(everySetupOf(*request.worldFile), [](const Setup& setup) {
           return setup.task && setup.task->isData;
         });
}

}  // namespace

void addRowsOfAncestor(EvolveRequest& request, const Setup& world) {
  std::vector<std::shared_ptr<const SearchedRows>>& known = request.world.data.searched;
  const std::shared_ptr<const SearchedRows> rows = world.searchedRows();
  if (rows && std::ranges::none_of(known, [&](const auto& each) { return each->isSameAs(*rows); }))
    known.push_back(rows);
}

void addRowsOfAncestors(EvolveRequest& request, std::span<const Path> genomes) {
  if (!asksForData(request)) return;
  std::set<Path> worlds;
  for (const Path& genome : genomes) {
    const Path own = worldBeside(genome);
    worlds.insert(std::filesystem::exists(own) ? own : genome.parent_path() / "world.toml");
  }
  for (const Path& world : worlds)
    if (std::filesystem::exists(world))
      for (const Setup& setup : everySetupOf(readWorldFile(world))) addRowsOfAncestor(request, setup);
}

}  // namespace neurula
