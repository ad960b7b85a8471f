#include "evolve/store/elite_rows.hpp"

#include <SQLiteCpp/SQLiteCpp.h>
#include <SQLiteCpp/VariadicBind.h>

#include <limits>

namespace neurula::evolve {
namespace {

constexpr const char* kEmptyEliteTables = R"(
  CREATE TABLE IF NOT EXISTS measures (id INTEGER PRIMARY KEY, name TEXT NOT NULL, width REAL NOT NULL);
  CREATE TABLE IF NOT EXISTS elites (id INTEGER PRIMARY KEY, error REAL NOT NULL, fitness REAL NOT NULL,
                                     passed REAL NOT NULL, lives INTEGER NOT NULL, fresh INTEGER NOT NULL,
                                     genome TEXT NOT NULL);
  CREATE TABLE IF NOT EXISTS elite_places (elite INTEGER NOT NULL REFERENCES elites,
                                           measure INTEGER NOT NULL REFERENCES measures, cell REAL, value REAL,
                                           PRIMARY KEY (elite, measure));
  DELETE FROM elite_places;
  DELETE FROM elites;
  DELETE FROM measures;
)";

void insertRow(SQLite::Statement& statement, const auto&... values) {
  statement.reset();
  SQLite::bind(statement, values...);
  statement.exec();
}

std::optional<double> numberIn(const SQLite::Column& column) {
  return column.isNull() ? std::nullopt : std::optional(column.getDouble());
}

}  // namespace

void writeElites(SQLite::Database& database, const EliteTable& table) {
  constexpr double kNull = std::numeric_limits<double>::quiet_NaN();  // SQLite stores it as NULL.
  database.exec(kEmptyEliteTables);
  SQLite::Statement measures(database, "INSERT INTO measures VALUES (NULL, ?, ?)");
  SQLite::Statement elites(database, "INSERT INTO elites VALUES (NULL, ?, ?, ?, ?, ?, ?)");
  SQLite::Statement places(database, "INSERT INTO elite_places VALUES (?, ?, ?, ?)");
  for (const auto& [name, width] : table.measures) insertRow(measures, name, width);
  for (const EliteTable::Row& row : table.rows) {
    insertRow(elites, row.error, row.fitness, row.passed, row.lives, row.isFresh ? 1 : 0, row.genome);
    const int64_t elite = database.getLastInsertRowid();
    for (int measure = 0; const auto& [cell, value] : row.places)
      insertRow(places, elite, ++measure, cell.value_or(kNull), value.value_or(kNull));
  }
}

std::optional<EliteTable> readElites(SQLite::Database& database) {
  if (!database.tableExists("elites")) return std::nullopt;
  EliteTable table{.isFront =
                       database.execAndGet("SELECT count(*) FROM settings WHERE name = 'cost'").getInt() > 0};
  for (SQLite::Statement query(database, "SELECT name, width FROM measures ORDER BY id");
       query.executeStep();)
    table.measures.push_back({query.getColumn(0).getString(), query.getColumn(1).getDouble()});

  SQLite::Statement places(database, "SELECT cell, value FROM elite_places WHERE elite = ? ORDER BY measure");
  for (SQLite::Statement query(database, "SELECT * FROM elites ORDER BY id"); query.executeStep();) {
    EliteTable::Row& row =
        table.rows.emplace_back(EliteTable::Row{.error = query.getColumn("error").getDouble(),
                                                .fitness = query.getColumn("fitness").getDouble(),
                                                .passed = query.getColumn("passed").getDouble(),
                                                .lives = query.getColumn("lives").getUInt(),
                                                .isFresh = query.getColumn("fresh").getInt() != 0,
                                                .genome = query.getColumn("genome").getString()});
    places.reset();
    places.bind(1, query.getColumn("id").getInt64());
    while (places.executeStep())
      row.places.push_back({numberIn(places.getColumn(0)), numberIn(places.getColumn(1))});
  }
  return table.rows.empty() ? std::nullopt : std::optional(std::move(table));
}

}  // namespace neurula::evolve
