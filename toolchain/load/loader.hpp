#pragma once

#include <map>
#include <mutex>

#include "compiler/check/checker.hpp"
#include "toolchain/model/specimen.hpp"

namespace neurula {

/// Finds what `use` names on disk: beside the file that uses it, and then in the standard library.
class DiskFiles : public FileProvider {
 public:
  std::optional<std::string> find(const std::string& from, std::string_view path) const override;
  std::string identify(const std::string& name) const override;
  SourcePtr read(const std::string& name) const override;
};

/// What the command line says of the worlds that genomes are to live in.
struct WorldChoice {
  std::optional<Path> file;  ///< In place of each genome's own.
  std::string scenario;
  Setup changes;
};

/// Reads genomes with their worlds. Genomes that have the same world share it. Any number of threads may use
/// it.
class Loader {
 public:
  explicit Loader(WorldChoice choice = {}) : choice_(std::move(choice)) {}

  /// Errors in the genome are in its diagnostics. A bad world or an unreadable file throws `Error`.
  Specimen load(const Path& path);
  Specimen load(SourcePtr source, const FileProvider& files);

  /// The chosen file, or else the one of the same name beside the genome. Without either, an empty one.
  /// In its claims, the genome's `let` names have been replaced by what they stand for.
  std::shared_ptr<const WorldFile> worldFileFor(const Path& genome);
  std::shared_ptr<const World> worldFor(const std::shared_ptr<const WorldFile>& file,
                                        const std::string& scenario, const ir::Genome& genome);
  /// How many different worlds it holds.
  size_t worldCount();

 private:
  WorldChoice choice_;
  std::mutex mutex_;
  /// By a world's path, and by its genome's where its claims have that genome's names.
  std::map<std::pair<Path, Path>, std::shared_ptr<const WorldFile>> files_;
  std::map<std::tuple<const WorldFile*, std::string, ir::Model, ir::Periphery>, std::shared_ptr<const World>>
      worlds_;
};

/// Each path itself or, for a folder, the genomes anywhere under it in order of name. Throws `Error` for a
/// path that does not exist.
std::vector<Path> findGenomes(std::span<const Path> paths);

}  // namespace neurula
