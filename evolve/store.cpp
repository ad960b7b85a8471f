#include "evolve/store.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>
#include <sqlite3.h>
#include <xxhash.h>

#include "evolve/archive.hpp"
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
  CREATE TABLE champions (id INTEGER PRIMARY KEY, lives INTEGER NOT NULL, fitness REAL NOT NULL, genome TEXT NOT NULL);
  CREATE TABLE lineage (champion INTEGER NOT NULL REFERENCES champions, step INTEGER NOT NULL, epoch INTEGER NOT NULL,
                        island INTEGER NOT NULL, fitness REAL NOT NULL, genes INTEGER NOT NULL, changes TEXT NOT NULL,
                        omitted_before INTEGER NOT NULL, PRIMARY KEY (champion, step));
)";

/// SQLite does not notice a changed byte inside a value.
int64_t checksumOf(const Store::Settings& settings, const Bytes& state) {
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

void writeProgress(SQLite::Database& database, const Store::Settings& settings,
                   const Store::Progress& progress) {
  const Bytes state = pack(std::pair(progress.checkpoint, progress.result));
  SQLite::Statement statement(
      database,
      "REPLACE INTO checkpoint (rowid, seconds, max_lives, checksum, state) VALUES (1, ?, ?, ?, ?)");
  SQLite::bind(statement, progress.seconds, static_cast<int64_t>(progress.maxLives),
               checksumOf(settings, state));
  statement.bindNoCopy(4, state.data(), static_cast<int>(state.size()));
  statement.exec();
}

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

void Store::create(const Path& path, const Settings& settings, uint64_t maxLives) {
  const Path draft = Path(path).concat(".draft");
  std::filesystem::remove(draft);
  translatingErrors(path, [&] {
    SQLite::Database database(std::filesystem::absolute(draft).string(),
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
  std::filesystem::rename(draft, path);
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
    if (const int version = database_->execAndGet("PRAGMA user_version").getInt(); version != kVersion)
      throw Error(fmt::format("{} has format version {}, and this release reads version {}",
                              printable(path_.string()), version, kVersion));
    if (const std::string verdict = database_->execAndGet("PRAGMA quick_check(1)").getString();
        verdict != "ok")
      throw damaged(path_, verdict);
  });
}

Store::~Store() = default;

Store::Settings Store::settings() const {
  return translatingErrors(path_, [&] {
    Settings settings;
    for (SQLite::Statement query(*database_, "SELECT name, value FROM settings"); query.executeStep();)
      settings[query.getColumn(0).getString()] = query.getColumn(1).getString();
    return settings;
  });
}

Store::Progress Store::progress() const {
  return translatingErrors(path_, [&] {
    SQLite::Statement query(*database_, "SELECT state, seconds, max_lives, checksum FROM checkpoint");
    if (!query.executeStep()) throw damaged(path_, "it has no checkpoint");
    const Bytes state = query.getColumn(0).getString();
    if (checksumOf(settings(), state) != query.getColumn(3).getInt64())
      throw damaged(path_, "its checksum is wrong");
    auto [checkpoint, result] = unpack<std::pair<Checkpoint, std::optional<RunResult>>>(state);
    return Progress{std::move(checkpoint), std::move(result), query.getColumn(1).getDouble(),
                    static_cast<uint64_t>(query.getColumn(2).getInt64())};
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

void Store::save(const Progress& progress, std::span<const RoundStatistics> rounds, const Search& search) {
  translatingErrors(path_, [&] {
    SQLite::Transaction transaction(*database_);
    writeProgress(*database_, settings(), progress);
    // Rounds that a smaller budget cut short give way to whole ones.
    if (!rounds.empty()) execute(*database_, "DELETE FROM statistics WHERE round >= ?", rounds.front().round);
    for (const auto& [round, lives, best, mean, diversity, merit] : rounds)
      execute(*database_, "INSERT INTO statistics VALUES (?, ?, ?, ?, ?, ?)", round,
              static_cast<int64_t>(lives), best, mean, diversity, merit);
    if (progress.result) {
      insertChampion(progress.result->champion.contender, progress.result->lives, search);
    } else if (progress.checkpoint.best) {
      insertChampion(*progress.checkpoint.best, progress.checkpoint.lives, search);
    }
    transaction.commit();
  });
}

void Store::insertChampion(const Contender& champion, uint64_t lives, const Search& search) {
  const std::string genome = search.print(champion.genotype);
  if (SQLite::Statement last(*database_, "SELECT genome FROM champions ORDER BY id DESC LIMIT 1");
      last.executeStep() && last.getColumn(0).getString() == genome)
    return;
  execute(*database_, "INSERT INTO champions VALUES (NULL, ?, ?, ?)", static_cast<int64_t>(lives),
          champion.fitness, genome);
  const int64_t id = database_->getLastInsertRowid();
  for (uint32_t step = 0; const Descent& link : champion.lineage.links()) {
    execute(*database_, "INSERT INTO lineage VALUES (?, ?, ?, ?, ?, ?, ?, ?)", id, step++, link.epoch,
            link.island, double{link.fitness}, link.genes, search.describe(link.changes), link.omitted);
  }
}

}  // namespace neurula::evolve
