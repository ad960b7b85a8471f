#pragma once

#include <map>

#include "evolve/checkpoint.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace SQLite {
class Database;
}

namespace neurula::evolve {

/// How a run ended that was solved or spent its budget.
struct RunResult {
  Champion champion;
  uint64_t lives = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(champion, lives);
  }
};

/// A run's SQLite file; docs/evolution.md has its tables. Each change is one transaction, so a crash or a
/// full disk leaves the last good checkpoint. Every failure throws `Error`.
class Store {
 public:
  static constexpr int kVersion = 1;
  using Settings = std::map<std::string, std::string>;

  /// A reader has kept the store locked. Nothing has changed, and a later try may succeed.
  struct Busy : Error {
    using Error::Error;
  };

  struct Progress {
    Checkpoint checkpoint;
    std::optional<RunResult> result;
    double seconds = 0;
    uint64_t maxLives = 0;
  };

  /// The file appears only once it holds the settings.
  static void create(const Path& path, const Settings& settings, uint64_t maxLives);
  /// Refuses a file that is damaged, or of a later version.
  explicit Store(Path path);
  ~Store();

  Settings settings() const;
  Progress progress() const;
  std::vector<RoundStatistics> statistics() const;

  /// `rounds` are those since the last save. The best genome is kept as a champion if it is a new one.
  void save(const Progress& progress, std::span<const RoundStatistics> rounds, const Search& search);

 private:
  void insertChampion(const Contender& champion, uint64_t lives, const Search& search);

  Path path_;
  std::unique_ptr<SQLite::Database> database_;
};

}  // namespace neurula::evolve
