#include "toolchain/load/loader.hpp"

#include "support/text.hpp"
#include "toolchain/load/claim_names.hpp"
#include "toolchain/load/world_beside.hpp"
#include "toolchain/models/models.hpp"
#include "toolchain/system/installation.hpp"

namespace neurula {

namespace fs = std::filesystem;

std::optional<std::string> DiskFiles::find(const std::string& from, std::string_view path) const {
  std::error_code unreadable;
  for (const Path& candidate : {Path(from).parent_path() / path, standardLibraryFolder() / path})
    if (fs::is_regular_file(candidate, unreadable)) return candidate == "-" ? "./-" : candidate.string();
  return std::nullopt;
}

std::string DiskFiles::identify(const std::string& name) const {
  std::error_code unreadable;
  const Path canonical = fs::canonical(name, unreadable);
  return unreadable ? name : canonical.string();
}

SourcePtr DiskFiles::read(const std::string& name) const { return readSource(name, kGenomeLimitInMiB); }

Specimen Loader::load(const Path& path) { return load(readSource(path, kGenomeLimitInMiB), DiskFiles()); }

Specimen Loader::load(SourcePtr source, const FileProvider& files) {
  const std::shared_ptr<const WorldFile> file = worldFileFor(source->name());
  Module module = check(std::move(source), &files);
  std::shared_ptr<const World> world = worldFor(file, choice_.scenario, module.genome);
  checkAgainstWorld(module, world->periphery());
  return {std::move(module), std::move(world), file,
          choice_.scenario.empty() ? std::string(file->defaultScenario()) : choice_.scenario};
}

std::shared_ptr<const WorldFile> Loader::worldFileFor(const Path& genome) {
  Path path = choice_.file.value_or(worldBeside(genome));
  if (std::error_code absent; !choice_.file && !fs::exists(path, absent)) path.clear();

  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const WorldFile>& file = files_[{path, {}}];
  if (!file) file = std::make_shared<WorldFile>(path.empty() ? WorldFile() : readWorldFile(path));
  if (possibleLetNames(*file).empty()) return file;
  std::shared_ptr<const WorldFile>& named = files_[{path, genome}];
  if (!named) named = std::make_shared<WorldFile>(withNamesOf(genome, *file));
  return named;
}

std::shared_ptr<const World> Loader::worldFor(const std::shared_ptr<const WorldFile>& file,
                                              const std::string& scenario, const ir::Genome& genome) {
  ir::Periphery named = namedPeriphery(genome);
  Setup setup = file->setupFor(scenario).overriddenBy(choice_.changes);
  // A holdout hides rows from a search. Other rows that are given to its champion are all to be scored.
  if (choice_.changes.task && setup.data.encoding && !choice_.changes.data.holdout) setup.data.holdout = 0;
  // What the world says for itself does not depend on the genome, so more genomes can share it.
  const bool taskHasPorts = setup.task && setup.task->hasOwnPorts();
  if (taskHasPorts || setup.sensors) named.sensors = 0;
  if (taskHasPorts || setup.actuators) named.actuators = 0;

  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const World>& world = worlds_[{file.get(), scenario, genome.model(), named}];
  if (!world) world = resolveWorld(setup, genome.model(), named);
  return world;
}

size_t Loader::worldCount() {
  const std::scoped_lock lock(mutex_);
  return worlds_.size();
}

std::vector<Path> findGenomes(std::span<const Path> paths) {
  std::vector<Path> genomes;
  for (const Path& path : paths) {
    std::error_code error;
    const fs::file_status status = fs::status(path, error);
    if (error && path != "-")
      throw Error(fmt::format("cannot read {}: {}", printable(path.string()), error.message()));
    if (!fs::is_directory(status)) {
      genomes.push_back(path);
      continue;
    }
    const auto first = std::ssize(genomes);
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(path))
      if (equalsIgnoringCase(entry.path().extension().string(), ".genome") && entry.is_regular_file())
        genomes.push_back(entry.path());
    std::sort(genomes.begin() + first, genomes.end());
  }
  return genomes;
}

}  // namespace neurula
