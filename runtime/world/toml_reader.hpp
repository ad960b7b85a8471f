#pragma once

#include <fmt/format.h>
#include <toml++/toml.h>

#include <utility>

#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {

/// Takes values out of a TOML file, and throws a located `Error` for any that is not as it should be.
class TomlReader {
 public:
  explicit TomlReader(SourcePtr source) : source_(std::move(source)) {}

  const SourcePtr& source() const { return source_; }
  toml::table parse() const;
  Origin originOf(const toml::source_region& region) const;
  [[noreturn]] void fail(const toml::node& node, std::string_view message, std::string_view hint = {}) const;

  void allowOnly(const toml::table& table, const std::vector<std::string>& keys) const;
  /// Null where it is not there.
  const toml::table* section(const toml::table& parent, std::string_view key) const;
  /// Those of a list such as `[[key]]`.
  std::vector<const toml::table*> tables(const toml::table& parent, std::string_view key) const;

  std::string text(const toml::node& node) const;
  /// One text or a list of them, each with its place.
  std::vector<std::pair<std::string, Origin>> texts(const toml::table& table, std::string_view key) const;
  /// The characters of a value, less what TOML allows in a number and C++ does not. By way of a double, a
  /// float could be rounded twice.
  std::string asWritten(const toml::node& node) const;
  /// A finite number, or nothing where it is not there.
  std::optional<double> number(const toml::table& table, std::string_view key) const;
  /// A number above 0 and at most 1, which is 1 where it is not there.
  double share(const toml::table& table) const;

  /// Returns whether the key is there.
  template <class Number>
  bool readCount(const toml::table& table, std::string_view key, Number& target, uint64_t low,
                 uint64_t high) const {
    const toml::node* node = table.get(key);
    if (node != nullptr) target = static_cast<Number>(count(*node, key, low, high));
    return node != nullptr;
  }
  uint64_t count(const toml::node& node, std::string_view key, uint64_t low, uint64_t high) const;

 private:
  SourcePtr source_;
};

}  // namespace neurula
