// The run store's tables of elites, which only a search that keeps some has. docs/diversity.md describes
// them.
#pragma once

#include "evolve/elite_table.hpp"

namespace SQLite {
class Database;
}

namespace neurula::evolve {

/// Replaces the tables' rows. It must be called inside a transaction, and throws as SQLiteCpp does.
void writeElites(SQLite::Database& database, const EliteTable& table);
/// Nothing where there are no elites.
std::optional<EliteTable> readElites(SQLite::Database& database);

}  // namespace neurula::evolve
