#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace neurula::evolve {

/// Where a Redis server is, and how to log in to it.
struct QueueAddress {
  static constexpr const char* kPasswordVariable = "NEURULA_QUEUE_PASSWORD";

  std::string host;
  uint16_t port = 6379;
  uint32_t database = 0;
  std::string user;
  std::string password;

  /// Reads `redis://[[USER][:PASSWORD]@]HOST[:PORT][/DATABASE]`, and takes a missing password from the
  /// environment. Throws an `Error` that repeats no part of the URL.
  static QueueAddress parse(std::string_view url);
  /// A URL with no user or password, for messages.
  std::string describe() const;
};

}  // namespace neurula::evolve
