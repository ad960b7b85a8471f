#include "support/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

namespace neurula {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours, whatever the letter case.
size_t editDistance(std::string_view a, std::string_view b) {
  const size_t width = b.size() + 1;
  std::vector<size_t> table((a.size() + 1) * width);
  const auto at = [&](size_t i, size_t j) -> size_t& { return table[i * width + j]; };
  const auto same = [&](size_t i, size_t j) { return toLower(a[i - 1]) == toLower(b[j - 1]); };
  for (size_t i = 0; i <= a.size(); ++i) {
    for (size_t j = 0; j <= b.size(); ++j) {
      if (i == 0 || j == 0) {
        at(i, j) = i + j;
        continue;
      }
      at(i, j) = std::min({at(i - 1, j) + 1, at(i, j - 1) + 1, at(i - 1, j - 1) + (same(i, j) ? 0 : 1)});
      if (i > 1 && j > 1 && same(i, j - 1) && same(i - 1, j))
        at(i, j) = std::min(at(i, j), at(i - 2, j - 2) + 1);
    }
  }
  return at(a.size(), b.size());
}

}  // namespace

bool isName(std::string_view text) {
  return !text.empty() && startsName(text.front()) && std::ranges::all_of(text, continuesName);
}

std::string_view trim(std::string_view text) {
  for (size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : {" ", "\t", "\u00A0"}) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

size_t characterLength(std::string_view text) {
  if (text.empty()) return 0;
  const auto lead = static_cast<uint8_t>(text[0]);
  if (lead < 0x80) return 1;
  const size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  if (!std::ranges::all_of(text.substr(1, length - 1), isContinuationByte)) return 0;
  const auto second = static_cast<uint8_t>(text[1]);
  const bool overlong = (lead == 0xE0 && second < 0xA0) || (lead == 0xF0 && second < 0x90);
  const bool outOfRange = (lead == 0xED && second >= 0xA0) || (lead == 0xF4 && second >= 0x90);
  return overlong || outOfRange ? 0 : length;
}

size_t countCharacters(std::string_view text) {
  return text.size() - std::ranges::count_if(text, isContinuationByte);
}

std::string printable(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = characterLength(text);
    const auto lead = static_cast<uint8_t>(text[0]);
    const bool wideControl = length == 2 && lead == 0xC2 && static_cast<uint8_t>(text[1]) < 0xA0;
    if (length == 0 || lead < 0x20 || lead == 0x7F || wideControl) {
      result += lead == '\t' ? ' ' : '?';
    } else {
      result += text.substr(0, length);
    }
    text.remove_prefix(std::max<size_t>(length, 1));
  }
  return result;
}

std::string quote(std::string_view text) {
  constexpr size_t kLongest = 48;
  return fmt::format("`{}{}`", printable(text.substr(0, kLongest)), text.size() > kLongest ? "..." : "");
}

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", withCommas(count), noun, count == 1 ? "" : "s");
}

std::string counted(uint64_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", withCommas(count), count == 1 ? one : many);
}

std::string withCommas(uint64_t number) {
  if (number < 1000) return fmt::to_string(number);
  return fmt::format("{},{:03}", withCommas(number / 1000), number % 1000);
}

std::optional<std::string> closest(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t kLongestWord = 64;
  if (word.size() > kLongestWord) return std::nullopt;
  std::optional<std::string> best;
  size_t bound = std::max<size_t>(1, (word.size() + 1) / 3) + 1;
  for (const std::string& candidate : candidates) {
    if (candidate.size() >= word.size() + bound || word.size() >= candidate.size() + bound) continue;
    const size_t distance = editDistance(word, candidate);
    if (distance >= bound || distance >= word.size()) continue;
    best = candidate;
    bound = distance;
  }
  return best;
}

std::string suggestion(std::string_view word, std::span<const std::string> candidates) {
  constexpr size_t kMostListed = 16;
  if (const auto match = closest(word, candidates)) return fmt::format("did you mean {}?", quote(*match));
  if (candidates.empty()) return {};
  const auto listed = candidates.first(std::min(candidates.size(), kMostListed));
  return printable(fmt::format("choose from {}{}", fmt::join(listed, ", "),
                               candidates.size() > kMostListed ? ", ..." : ""));
}

}  // namespace neurula
