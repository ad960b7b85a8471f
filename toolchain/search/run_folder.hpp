#pragma once

#include "evolve/store/store.hpp"
#include "support/descriptor.hpp"

namespace neurula {

/// The folder of a search, which this process has to itself for as long as this exists. The system lets go of
/// it however the process ends. Each function throws `Error`.
class RunFolder {
 public:
  /// Makes the folder if it is not there. Refuses one in which a search is running.
  explicit RunFolder(Path path);
  ~RunFolder();

  static Path storeIn(const Path& folder) { return folder / "run.sqlite"; }
  const Path& path() const { return path_; }
  Path store() const { return storeIn(path_); }
  Path summary() const { return path_ / "summary.json"; }
  Path page() const { return path_ / "report.html"; }
  /// Where the champion is: `best.genome`, unless the user has made that their own.
  const Path& champion() const { return champion_; }

  /// Refuses a folder that holds a file which a new run would replace.
  void requireUnused() const;
  /// Writes a champion, and beside it `world` unless that is there. A genome that the run did not write is
  /// never replaced: the champion then goes to `best-2.genome`, or the next such name that is free.
  void writeChampion(const std::string& genome, const std::string& world, const evolve::Store& store);
  /// Tells of a champion that the run has just found. If the file has it already, then a process that was
  /// killed before its store had that champion wrote it, and it is not the user's.
  void recogniseChampion(const std::string& genome);
  /// Writes the champion's world file, unless it is there.
  void writeWorld(const std::string& world) const;
  /// Keeps the world that is there as `best.toml.old`, and writes this one.
  void replaceWorld(const std::string& world) const;

 private:
  Path path_;
  Path champion_;
  std::optional<std::string> lastWritten_;
  std::optional<Descriptor> lock_;
};

}  // namespace neurula
