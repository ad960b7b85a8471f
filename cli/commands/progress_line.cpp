#include "cli/commands/progress_line.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdio>

namespace neurula::cli {

void ProgressLine::say(const std::string& sentence) const {
  clear();
  fmt::print(stderr, "{}\n", sentence);
}

void ProgressLine::show(const std::string& line, uint64_t done, uint64_t all) {
  using namespace std::chrono_literals;
  const auto now = std::chrono::steady_clock::now();
  if (now - shown_ < (terminal_.interactive ? 100ms : 10s)) return;
  shown_ = now;
  if (!terminal_.interactive) return fmt::print(stderr, "{}\n", line);

  constexpr uint64_t kBarWidth = 12;
  const uint64_t filled = std::min(kBarWidth, done * kBarWidth / all);
  const size_t room = std::max<size_t>(terminal_.width, kBarWidth + 2) - kBarWidth - 2;
  fmt::print(stderr, "\r{:█<{}}{:░<{}} {:.{}}\x1b[K", "", filled, "", kBarWidth - filled, line, room);
}

void ProgressLine::clear() const {
  if (terminal_.interactive) std::fputs("\r\x1b[K", stderr);
}

}  // namespace neurula::cli
