#pragma once

#include "evolve/checkpoint.hpp"
#include "evolve/stored_settings.hpp"
#include "support/error.hpp"
#include "support/files.hpp"

namespace SQLite {
class Database;
}

namespace neurula::evolve {

/// How a run ended that was not interrupted.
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
  static constexpr int kVersion = 2;

  /// Another program has kept the store locked. Nothing has changed, and a later try may succeed.
  struct Busy : Error {
    using Error::Error;
  };

  struct Progress {
    Checkpoint checkpoint;
    std::optional<RunResult> result;
    double seconds = 0;
    uint64_t maxLives = 0;
    /// Whether it was read from a store of version 1. Its islands then need `Search::upgradeIsland`, and its
    /// verdict followed an older rule.
    bool isOfVersion1 = false;
  };

  /// What has happened since the last save.
  struct History {
    std::vector<RoundStatistics> rounds;
    std::vector<RunResult> champions;  ///< Each with the lives that had been spent when it became champion.
    std::optional<EliteTable> elites;  ///< They replace those that the store has.
  };

  /// The file appears only once it holds the settings.
  static void create(const Path& path, const StoredSettings& settings, uint64_t maxLives);
  /// Refuses a file that is damaged, or of a later version.
  explicit Store(Path path);
  ~Store();

  StoredSettings settings() const;
  Progress progress();
  std::vector<RoundStatistics> statistics() const;
  /// In order, the lives that had been spent when each became champion, and its text.
  std::vector<std::pair<uint64_t, std::string>> latestChampions(uint32_t most) const;

  /// Nothing unless the run's method keeps elites, and has saved some.
  std::optional<EliteTable> elites() const;

  /// Whether one of the run's champions has had exactly this text.
  bool hasChampion(const std::string& genome) const;

  /// Refuses to save where another search has saved since this one called `progress`.
  void save(const Progress& progress, const History& history, const Search& search);
  /// As `save`, for the last time. Where a reader keeps the store locked, a copy with the changes takes its
  /// place, and the reader goes on with the old file.
  void saveFinally(const Progress& progress, const History& history, const Search& search);

 private:
  void insertChampion(const RunResult& entry, const Search& search);

  Path path_;
  std::unique_ptr<SQLite::Database> database_;
  int64_t checksum_ = 0;  ///< Of the checkpoint that this one last read or wrote.
};

}  // namespace neurula::evolve
