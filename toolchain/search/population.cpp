#include "toolchain/search/population.hpp"

#include <algorithm>

#include "evolve/store/store.hpp"
#include "support/text.hpp"
#include "toolchain/load/loader.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula {

StoredPopulation StoredPopulation::read(const Path& store) {
  evolve::Store opened(store);
  evolve::Store::Progress progress = opened.progress();
  return {opened.settings(), std::move(progress.checkpoint.islands), progress.isOfVersion1};
}

std::vector<std::string> StoredPopulation::genomes() const {
  const evolve::Method& method = SearchPlan::methodIn(settings);
  if (method.genotypesOf == nullptr)
    throw Error(fmt::format("the method `{}` keeps no population of genomes", method.name));
  // A run whose task or fitness is a program's own has no search here, and its method needs none.
  const std::unique_ptr<Engine> engine = makeEngine(EngineKind::Interpreter);
  const std::unique_ptr<evolve::Search> search =
      method.print == nullptr ? SearchPlan::forStoredRun(settings).makeSearch(*engine) : nullptr;

  std::vector<std::string> texts;
  for (const evolve::Bytes& island : islands) {
    if (island.empty()) continue;
    for (const evolve::Bytes& genotype : method.genotypesOf(island, isOfVersion1))
      texts.push_back(search ? search->print(genotype) : method.print(genotype));
  }
  return texts;
}

size_t StoredPopulation::writeTo(const Path& folder) const {
  namespace fs = std::filesystem;
  const Path world = folder / "world.toml";
  if (fs::is_directory(folder)) {
    std::vector<Path> present = findGenomes(std::array{folder});
    if (fs::exists(fs::symlink_status(world))) present.push_back(world);
    if (!present.empty())
      throw Error(fmt::format("{} is there already", printable(present.front().string())),
                  "choose a folder with no genomes and no world.toml");
  }
  const std::vector<std::string> texts = genomes();
  if (texts.empty())
    throw Error("this run has saved no population yet",
                "it saves one after each whole round, so resume it with a larger budget");
  if (std::error_code error; fs::create_directories(folder, error), error)
    throw Error(fmt::format("cannot make the folder {}: {}", printable(folder.string()), error.message()));

  writeFile(world, settings.at("world"));
  const size_t digits = fmt::formatted_size("{}", texts.size());
  for (size_t number = 1; const std::string& text : texts)
    writeFile(folder / fmt::format("{:0{}}.genome", number++, digits), text);
  return texts.size();
}

}  // namespace neurula
