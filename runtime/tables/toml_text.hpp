// Any text as a string of a TOML file.
#pragma once

#include <string>

namespace neurula {

/// On one line, in double quotes.
std::string tomlString(const std::string& text);
/// On the lines that it has, where TOML allows that without escapes, and otherwise as `tomlString`.
std::string tomlLines(const std::string& text);

}  // namespace neurula
