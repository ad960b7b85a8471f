#include "report/terminal.hpp"

#include <fmt/color.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <cstdlib>

namespace neurula {

Terminal Terminal::of(std::FILE* stream) {
  Terminal terminal;
  terminal.interactive = isatty(fileno(stream)) != 0;
  if (!terminal.interactive) return terminal;
  const char* noColour = std::getenv("NO_COLOR");
  terminal.colour = noColour == nullptr || *noColour == '\0';
  winsize window{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &window) == 0 && window.ws_col > 0) terminal.width = window.ws_col;
  return terminal;
}

std::string Terminal::paint(std::string_view text, Style style) const {
  using enum fmt::terminal_color;
  const std::array<fmt::text_style, 5> styles{fmt::emphasis::faint, fmt::emphasis::bold, fg(green), fg(red),
                                              fg(yellow)};
  return colour ? fmt::format(styles[static_cast<size_t>(style)], "{}", text) : std::string(text);
}

std::string Terminal::paintSeries(std::string_view text, size_t series) const {
  constexpr std::array kPalette{214, 75, 36, 175, 166, 25, 184};  // The nearest to Okabe and Ito's, of 256.
  return colour ? fmt::format("\x1b[38;5;{}m{}\x1b[0m", kPalette[series % kPalette.size()], text)
                : std::string(text);
}

}  // namespace neurula
