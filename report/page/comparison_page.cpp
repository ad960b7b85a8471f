#include "report/page/comparison_page.hpp"

#include <fmt/ranges.h>

#include "report/page/shell.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula::page {
namespace {

constexpr std::string_view kComparisonScript =
// clang-format off
#include <embedded/comparison.js.inc>
    // clang-format on
    ;
/// The last line of the page.
constexpr std::string_view kComparisonMark =
    "<!-- `neurula compare` wrote this page, and may replace it. -->\n";

bool holdsUsersFile(const Path& path) {
  constexpr size_t kLargestPageInMiB = 20;
  std::error_code notRegular;
  const uintmax_t size = std::filesystem::file_size(path, notRegular);
  if (path == "-" || notRegular || size == 0) return false;
  return size > kLargestPageInMiB << 20 || !readBytes(path, kLargestPageInMiB).ends_with(kComparisonMark);
}

}  // namespace

void writeComparison(const Path& path, const Comparison& comparison) {
  if (holdsUsersFile(path))
    throw Error(fmt::format("{} is not a page that `compare` wrote", printable(path.string())),
                "move it away, or give another path with `--report`");
  Json about{{"unit", comparison.unit},
             {"lessIsBetter", comparison.lessIsBetter},
             {"figureName", comparison.figureName},
             {"isRace", comparison.isRace},
             {"testName", comparison.testName},
             {"notes", comparison.notes}};
  about["results"] = comparison.results;
  about["differences"] = comparison.differences;
  about["tests"] = comparison.tests;
  std::vector<std::string> names;
  for (const auto& [name, curve, solvedShares, figures] : comparison.groups) {
    names.push_back(name);
    about["groups"].push_back(
        {{"name", name}, {"curve", curve}, {"solvedShares", solvedShares}, {"figures", figures}});
  }

  OutputFile file(path, path);
  writeShell(file, {.title = fmt::to_string(fmt::join(names, " vs "))}, std::move(about), "",
             kComparisonScript);
  file.write(kComparisonMark);
  file.commit();
}

}  // namespace neurula::page
