#pragma once

#include <string>
#include <string_view>

#include "lsp/protocol.hpp"

namespace neurula::lsp {

/// Text with `code` in it, which is the only markup that is used.
class HoverText {
 public:
  explicit HoverText(bool markdown) : markdown_(markdown) {}

  void add(std::string_view paragraph) {
    if (!text_.empty()) text_ += "\n\n";
    bool inCode = false;
    for (const char c : paragraph) {
      inCode ^= c == '`';
      // A label or a file's name must not become markup.
      if (markdown_ && !inCode && std::string_view("\\*_[]<>!#&").find(c) != std::string_view::npos)
        text_ += '\\';
      if (markdown_ || c != '`') text_ += c;
    }
  }

  Json toHover(Json range) const {
    return {{"contents", {{"kind", markdown_ ? "markdown" : "plaintext"}, {"value", text_}}},
            {"range", std::move(range)}};
  }

 private:
  bool markdown_;
  std::string text_;
};

}  // namespace neurula::lsp
