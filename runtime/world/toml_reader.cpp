#include "runtime/world/toml_reader.hpp"

#include <algorithm>
#include <cmath>

namespace neurula {
namespace {

/// toml++ makes a table for each part of a dotted key, and frees them by recursion. The points of a row's
/// numbers have separators between them, or are fewer than this.
void refuseEndlessKeys(const Source& source) {
  constexpr size_t kMostParts = 10'000;
  const std::string_view text = source.text();
  size_t parts = 0;
  for (size_t last = 0, dot = 0; (dot = text.find('.', last)) != std::string_view::npos; last = dot + 1) {
    const std::string_view gap = text.substr(last, dot - last);
    const auto has = [&](std::string_view marks) {
      return gap.find_first_of(marks) != std::string_view::npos;
    };
    parts = has("\r\n") || (has(",;\\") && !has("\"'")) ? 0 : parts + 1;
    if (parts > kMostParts)
      throw Error(source, {uint32_t(dot), uint32_t(dot + 1)}, "this key has too many parts");
  }
}

}  // namespace

toml::table TomlReader::parse() const {
  refuseEndlessKeys(*source_);
  try {
    return toml::parse(source_->text());
  } catch (const toml::parse_error& error) {
    throw originOf(error.source())
        .error(fmt::format("this is not valid TOML: {}", printable(error.description())));
  }
}

Origin TomlReader::originOf(const toml::source_region& region) const {
  return {source_,
          {source_->offsetOf({region.begin.line, region.begin.column}),
           source_->offsetOf({region.end.line, region.end.column})}};
}

void TomlReader::fail(const toml::node& node, std::string_view message, std::string_view hint) const {
  throw originOf(node.source()).error(message, hint);
}

void TomlReader::allowOnly(const toml::table& table, const std::vector<std::string>& keys) const {
  for (const auto& [key, value] : table) {
    if (std::ranges::find(keys, key.str()) != keys.end()) continue;
    throw originOf(key.source())
        .error(fmt::format("unknown key {}", quote(key.str())), suggestion(key.str(), keys));
  }
}

const toml::table* TomlReader::section(const toml::table& parent, std::string_view key) const {
  const toml::node* node = parent.get(key);
  if (node != nullptr && !node->is_table())
    fail(*node, fmt::format("`{0}` must be a table, such as `[{0}]`", key));
  return node == nullptr ? nullptr : node->as_table();
}

std::vector<const toml::table*> TomlReader::tables(const toml::table& parent, std::string_view key) const {
  std::vector<const toml::table*> list;
  const toml::node* node = parent.get(key);
  if (node == nullptr || (node->is_array() && node->as_array()->empty())) return list;
  if (!node->is_array_of_tables())
    fail(*node, fmt::format("`{}` must be a list of tables", key),
         fmt::format("start each with `[[{}]]`", key));
  for (const toml::node& element : *node->as_array()) list.push_back(element.as_table());
  return list;
}

std::string TomlReader::text(const toml::node& node) const {
  if (!node.is_string()) fail(node, "expected text in quotes");
  return node.as_string()->get();
}

std::vector<std::pair<std::string, Origin>> TomlReader::texts(const toml::table& table,
                                                              std::string_view key) const {
  std::vector<std::pair<std::string, Origin>> found;
  const auto add = [&](const toml::node& node) { found.emplace_back(text(node), originOf(node.source())); };
  if (const toml::array* list = table.get_as<toml::array>(key)) {
    std::ranges::for_each(*list, add);
  } else if (const toml::node* single = table.get(key)) {
    add(*single);
  }
  return found;
}

std::string TomlReader::asWritten(const toml::node& node) const {
  if (node.is_integer()) return fmt::to_string(node.as_integer()->get());  // It may be in another base.
  std::string written(source_->text(originOf(node.source()).span));
  if (node.is_number()) std::erase(written, '_');
  if (written.starts_with('+')) written.erase(0, 1);
  return written;
}

std::optional<double> TomlReader::number(const toml::table& table, std::string_view key) const {
  const toml::node* node = table.get(key);
  const std::optional<double> value = node == nullptr ? std::nullopt : node->value<double>();
  if (node != nullptr && (!value || !std::isfinite(*value)))
    fail(*node, fmt::format("`{}` must be a number", key));
  return value;
}

double TomlReader::share(const toml::table& table) const {
  const toml::node* node = table.get("share");
  const double value = node == nullptr ? 1 : node->value_or(0.0);
  if (!(value > 0) || value > 1) fail(*node, "`share` must be a number above 0 and at most 1");
  return value;
}

uint64_t TomlReader::count(const toml::node& node, std::string_view key, uint64_t low, uint64_t high) const {
  const int64_t value = node.is_integer() ? node.as_integer()->get() : -1;
  if (std::cmp_less(value, low) || std::cmp_greater(value, high))
    fail(node,
         fmt::format("`{}` must be a whole number from {} to {}", key, withCommas(low), withCommas(high)));
  return value;
}

}  // namespace neurula
