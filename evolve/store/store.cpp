#include "evolve/store/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>
#include <xxhash.h>

#include "evolve/serialization.hpp"
#include "evolve/store/elite_rows.hpp"
#include "evolve/store/version_1.hpp"
#include "support/assert.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

constexpr int kApplicationId = 0x4E52554C;  // "NRUL"
constexpr int kPatienceInMilliseconds = 3000;

constexpr const char* kSchema = R"(
  CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);
  CREATE TABLE checkpoint (seconds REAL NOT NULL, max_lives INTEGER NOT NULL, state BLOB NOT NULL,
                           checksum INTEGER NOT NULL);
  CREATE TABLE statistics (round INTEGER PRIMARY KEY, lives INTEGER NOT NULL, best_fitness REAL NOT NULL,
                           mean_fitness REAL NOT NULL, diversity REAL NOT NULL, best_merit REAL NOT NULL);
  CREATE TABLE champions (id INTEGER PRIMARY KEY, lives INTEGER NOT NULL, fitness REAL, genome TEXT NOT NULL);
  CREATE TABLE lineage (champion INTEGER NOT NULL REFERENCES champions, step INTEGER NOT NULL, epoch INTEGER NOT NULL,
                        island INTEGER NOT NULL, fitness REAL NOT NULL, genes INTEGER NOT NULL, changes TEXT NOT NULL,
                        omitted_before INTEGER NOT NULL, PRIMARY KEY (champion, step));
)";

/// SQLite does not notice a changed byte inside a value.
int64_t checksumOf(const StoredSettings& settings, const Bytes& state) {
  uint64_t sum = XXH3_64bits(state.data(), state.size());
  for (const auto& [name, value] : settings)
    for (const std::string* text : {&name, &value})
      sum = XXH3_64bits_withSeed(text->data(), text->size(), sum);
  return static_cast<int64_t>(sum);
}

template <class... Values>
void execute(SQLite::Database& database, const char* sql, const Values&... values) {
  SQLite::Statement statement(database, sql);
  SQLite::bind(statement, values...);
  statement.exec();
}

/// Returns the checksum.
int64_t writeProgress(SQLite::Database& database, const StoredSettings& settings,
                      const Store::Progress& progress) {
  const Bytes state = pack(std::pair(progress.checkpoint, progress.result));
  SQLite::Statement statement(
      database,
      "REPLACE INTO checkpoint (rowid, seconds, max_lives, checksum, state) VALUES (1, ?, ?, ?, ?)");
  const int64_t checksum = checksumOf(settings, state);
  SQLite::bind(statement, progress.seconds, static_cast<int64_t>(progress.maxLives), checksum);
  statement.bindNoCopy(4, state.data(), static_cast<int>(state.size()));
  statement.exec();
  return checksum;
}

Path temporaryPathOf(const Path& store) { return Path(store).concat(".tmp"); }

Error damaged(const Path& path, std::string_view how) {
  return Error(fmt::format("the run store {} is damaged: {}", printable(path.string()), printable(how)),
               "nothing was changed; to go on from its best genome, start a new run with `--from`");
}

template <class Action>
auto translatingErrors(const Path& path, Action action) {
  try {
    return action();
  } catch (const SQLite::Exception& error) {
    const int code = error.getErrorCode();
    if (code == SQLITE_CORRUPT || code == SQLITE_NOTADB || code == SQLITE_ERROR)
      throw damaged(path, error.what());
    if (code == SQLITE_BUSY)
      throw Store::Busy(
          fmt::format("another program keeps the run store {} locked", printable(path.string())),
          "close it there; `--resume` goes on from the last checkpoint");
    throw Error(fmt::format("cannot use the run store {}: {}", printable(path.string()), error.what()),
                code == SQLITE_FULL || code == SQLITE_IOERR
                    ? "if the disk is full, make room; `--resume` goes on from the last checkpoint"
                    : "");
  }
}

}  // namespace

void Store::create(const Path& path, const StoredSettings& settings, uint64_t maxLives) {
  const Path temporary = temporaryPathOf(path);
  std::filesystem::remove(temporary);
  translatingErrors(path, [&] {
    SQLite::Database database(std::filesystem::absolute(temporary).string(),
                              SQLite::OPEN_READWRITE | SQLite::OPEN_CREATE);
    database.exec(fmt::format(
        "PRAGMA journal_mode = OFF; BEGIN; PRAGMA application_id = {}; PRAGMA user_version = {}; {}",
        kApplicationId, kVersion, kSchema));
    for (const auto& [name, value] : settings)
      execute(database, "INSERT INTO settings VALUES (?, ?)", name, value);
    writeProgress(database, settings, {.maxLives = maxLives});
    database.exec("COMMIT");
  });
  // SQLite would roll the journal of an earlier store of this name into the new one.
  std::filesystem::remove(Path(path).concat("-journal"));
  std::filesystem::rename(temporary, path);
}

Store::Store(Path path) : path_(std::move(path)) {
  translatingErrors(path_, [&] {
    // An absolute path cannot be taken for a URI.
    database_ = std::make_unique<SQLite::Database>(std::filesystem::absolute(path_).string(),
                                                   SQLite::OPEN_READWRITE, kPatienceInMilliseconds);
    // Short of this, a power cut just after a commit can undo it.
    database_->exec("PRAGMA synchronous = EXTRA");
    if (database_->execAndGet("PRAGMA application_id").getInt() != kApplicationId)
      throw damaged(path_, "it is not a run store");
    if (const int version = database_->execAndGet("PRAGMA user_version").getInt();
        version < 1 || version > kVersion)
      throw Error(fmt::format("{} has format version {}, and this release reads up to version {}",
                              printable(path_.string()), version, kVersion));
    if (const std::string verdict = database_->execAndGet("PRAGMA quick_check(1)").getString();
        verdict != "ok")
      throw damaged(path_, verdict);
  });
}

Store::~Store() = default;

StoredSettings Store::settings() const {
  return translatingErrors(path_, [&] {
    StoredSettings settings;
    for (SQLite::Statement query(*database_, "SELECT name, value FROM settings"); query.executeStep();)
      settings[query.getColumn(0).getString()] = query.getColumn(1).getString();
    return settings;
  });
}

Store::Progress Store::progress() {
  return translatingErrors(path_, [&] {
    SQLite::Statement query(*database_, "SELECT state, seconds, max_lives, checksum FROM checkpoint");
    if (!query.executeStep()) throw damaged(path_, "it has no checkpoint");
    const Bytes state = query.getColumn(0).getString();
    checksum_ = query.getColumn(3).getInt64();
    if (checksumOf(settings(), state) != checksum_) throw damaged(path_, "its checksum is wrong");

    Progress progress;
    if (database_->execAndGet("PRAGMA user_version").getInt() == 1) {
      progress = readVersion1(state);
    } else {
      std::tie(progress.checkpoint, progress.result) =
          unpack<std::pair<Checkpoint, std::optional<RunResult>>>(state);
    }
    progress.seconds = query.getColumn(1).getDouble();
    progress.maxLives = query.getColumn(2).getInt64();
    return progress;
  });
}

std::vector<RoundStatistics> Store::statistics() const {
  return translatingErrors(path_, [&] {
    std::vector<RoundStatistics> rounds;
    for (SQLite::Statement query(*database_, "SELECT * FROM statistics ORDER BY round");
         query.executeStep();) {
      rounds.push_back({query.getColumn(0).getUInt(), static_cast<uint64_t>(query.getColumn(1).getInt64()),
                        query.getColumn(2).getDouble(), query.getColumn(3).getDouble(),
                        query.getColumn(4).getDouble(), query.getColumn(5).getDouble()});
    }
    return rounds;
  });
}

std::vector<std::pair<uint64_t, std::string>> Store::latestChampions(uint32_t most) const {
  return translatingErrors(path_, [&] {
    SQLite::Statement query(
        *database_,
        "SELECT lives, genome FROM (SELECT * FROM champions ORDER BY id DESC LIMIT ?) ORDER BY id");
    query.bind(1, most);
    std::vector<std::pair<uint64_t, std::string>> champions;
    while (query.executeStep())
      champions.emplace_back(query.getColumn(0).getInt64(), query.getColumn(1).getString());
    return champions;
  });
}

std::optional<EliteTable> Store::elites() const {
  return translatingErrors(path_, [&] { return readElites(*database_); });
}

bool Store::hasChampion(const std::string& genome) const {
  return translatingErrors(path_, [&] {
    SQLite::Statement query(*database_, "SELECT 1 FROM champions WHERE genome = ?");
    query.bind(1, genome);
    return query.executeStep();
  });
}

void Store::save(const Progress& progress, const History& history, const Search& search) {
  NEURULA_ASSERT(!progress.isOfVersion1);
  translatingErrors(path_, [&] {
    SQLite::Transaction transaction(*database_);
    if (database_->execAndGet("SELECT checksum FROM checkpoint").getInt64() != checksum_)
      throw Error(
          fmt::format("another search has saved to {} since this one began", printable(path_.string())),
          "this one has stopped, and has left the store as it was");
    const int64_t checksum = writeProgress(*database_, settings(), progress);
    database_->exec(fmt::format("PRAGMA user_version = {}", kVersion));
    // Rounds that a smaller budget cut short give way to whole ones.
    if (!history.rounds.empty())
      execute(*database_, "DELETE FROM statistics WHERE round >= ?", history.rounds.front().round);
    for (const auto& [round, lives, best, mean, diversity, merit] : history.rounds)
      execute(*database_, "INSERT INTO statistics VALUES (?, ?, ?, ?, ?, ?)", round,
              static_cast<int64_t>(lives), best, mean, diversity, merit);
    for (const RunResult& entry : history.champions) insertChampion(entry, search);
    if (history.elites) writeElites(*database_, *history.elites);
    transaction.commit();
    checksum_ = checksum;
  });
}

void Store::saveFinally(const Progress& progress, const History& history, const Search& search) {
  try {
    save(progress, history, search);
  } catch (const Busy&) {
    const Path temporary = temporaryPathOf(path_);
    std::filesystem::remove(temporary);
    translatingErrors(
        path_, [&] { execute(*database_, "VACUUM INTO ?", std::filesystem::absolute(temporary).string()); });
    std::filesystem::permissions(temporary, std::filesystem::status(path_).permissions());
    {
      Store copy(temporary);
      copy.checksum_ = checksum_;
      copy.save(progress, history, search);
    }
    std::filesystem::rename(temporary, path_);
    database_ = std::move(Store(path_).database_);
  }
}

void Store::insertChampion(const RunResult& entry, const Search& search) {
  const auto& [champion, figures, solved] = entry.champion;
  const std::string genome = search.print(champion.genotype);
  if (SQLite::Statement last(*database_,
                             "SELECT genome FROM champions WHERE fitness NOT NULL ORDER BY id DESC LIMIT 1");
      last.executeStep() && last.getColumn(0).getString() == genome)
    return;

  // SQLite stores NaN as NULL. A table of version 1 has no place for that, and has that genome already.
  execute(*database_, "INSERT OR IGNORE INTO champions VALUES (NULL, ?, ?, ?)",
          static_cast<int64_t>(entry.lives),
          figures.lives > 0 ? figures.fitness : std::numeric_limits<double>::quiet_NaN(), genome);
  if (database_->getChanges() == 0) return;
  const int64_t id = database_->getLastInsertRowid();
  for (uint32_t step = 0; const Descent& link : champion.lineage.links()) {
    execute(*database_, "INSERT INTO lineage VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, step++, link.epoch,
            link.island, double{link.fitness}, link.genes, search.describe(link.changes), link.omitted);
  }
}

}  // namespace neurula::evolve
