#pragma once

#include <chrono>
#include <cstdint>
#include <string>

#include "report/terminal.hpp"

namespace neurula::cli {

/// A bar on a terminal, and a line now and then anywhere else.
class ProgressLine {
 public:
  ~ProgressLine() { clear(); }

  void say(const std::string& sentence) const;
  /// Does nothing if the last line was shown only a moment ago.
  void show(const std::string& line, uint64_t done, uint64_t all);
  void clear() const;

 private:
  Terminal terminal_ = Terminal::of(stderr);
  std::chrono::steady_clock::time_point shown_ = std::chrono::steady_clock::now();
};

}  // namespace neurula::cli
