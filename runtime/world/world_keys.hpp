// The keys of world files. The reader allows these and no others, and editors offer and explain them.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace neurula {

struct WorldKey {
  enum class Shape : uint8_t { Value, Table, Tables };

  /// The table that it stands in, such as `task.phase`. It is empty for what a file and a scenario can both
  /// have, and `kFile` for what only the file can.
  std::string_view table;
  std::string_view name;
  std::string_view meaning;
  Shape shape = Shape::Value;

  static constexpr std::string_view kFile = "/";
};

std::span<const WorldKey> worldKeys();

/// The names of the keys of one `WorldKey::table`.
std::vector<std::string> keysOf(std::string_view table);

}  // namespace neurula
