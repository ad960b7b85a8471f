#include "runtime/tables/toml_text.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace neurula {

std::string tomlString(const std::string& text) {
  const toml::value value(text);
  std::ostringstream written;
  written << toml::toml_formatter(value, toml::format_flags::allow_unicode_strings);
  return written.str();
}

std::string tomlLines(const std::string& text) {
  const auto needsEscape = [](unsigned char c) { return (c < ' ' && c != '\n') || c == 0x7F; };
  if (text.find("'''") != std::string::npos || std::ranges::any_of(text, needsEscape))
    return tomlString(text);
  return "'''\n" + text + "'''";
}

}  // namespace neurula
