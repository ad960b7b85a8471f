#include "runtime/data/column_fitter.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numeric>

#include "runtime/data/cells.hpp"
#include "runtime/data/scale.hpp"
#include "runtime/data/unicode.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

/// A target with more different whole numbers than this is a number.
constexpr size_t kMostNumberedClasses = 20;
/// An input with more different texts than this is free text, such as names or dates.
constexpr size_t kMostCategories = 64;
/// A class or a text with fewer rows than this may be a slip.
constexpr size_t kFewestRows = 3;

bool spellsNumber(const std::string& text) {
  return isMissingNumber(text) || WrittenNumber::parse(categoryKey(text));
}

bool isWhole(double value) { return value == std::floor(value); }
bool isZeroOrOne(double value) { return value == 0 || value == 1; }

std::vector<double> sortedPresent(std::vector<double> values) {
  std::erase_if(values, [](double value) { return std::isnan(value); });
  std::ranges::sort(values);
  return values;
}

/// Whether any two values differ, where a missing one differs from every number.
bool varies(const std::vector<double>& values) {
  const auto differ = [](double a, double b) { return a != b && !(std::isnan(a) && std::isnan(b)); };
  return std::ranges::adjacent_find(values, differ) != values.end();
}

size_t countDifferent(std::vector<double> sorted) {
  return std::unique(sorted.begin(), sorted.end()) - sorted.begin();
}

bool isNamedLikeId(const std::string& name) {
  constexpr std::array<std::string_view, 11> kNames{"id", "index", "idx",       "row",      "rowid", "no",
                                                    "nr", "#",     "rownumber", "rownames", "key"};
  constexpr std::array<std::string_view, 4> kLastWords{"id", "key", "no", "nr"};
  const std::string_view words = withoutUnit(name, ".");
  const std::string lastWord = looseName(words.substr(words.find_last_of(" _.-") + 1));
  return std::ranges::count(kNames, looseName(name)) > 0 || std::ranges::count(kLastWords, lastWord) > 0 ||
         name.ends_with("Id") || name.ends_with("ID");
}

bool isUnnamed(const DataColumn& column) {
  return column.name.empty() || column.name.starts_with("Unnamed: ");
}

/// Whether so many different texts in so many rows are names or dates, and no categories.
bool isFreeText(size_t different, size_t rows) {
  return different > std::clamp<size_t>(rows / 2, 4, kMostCategories);
}

/// Whether a column only tells rows apart: whole numbers that count the rows, in any order, or that mostly
/// differ under a name such as `id`.
bool looksLikeId(const std::string& name, const std::vector<double>& numbers) {
  constexpr size_t kFewestToCount = 10;
  if (!std::ranges::all_of(numbers, isWhole)) return false;
  const std::vector<double> sorted = sortedPresent(numbers);
  const size_t different = countDifferent(sorted);
  if (isNamedLikeId(name)) return different > 2 && 2 * different > sorted.size();
  return different >= kFewestToCount && different == sorted.size() &&
         sorted.back() - sorted.front() == static_cast<double>(different - 1);
}

/// Whether the texts of a column are its values, and no slips among numbers. They are where they outnumber
/// the numbers, where they are steps of a short scale such as `3+`, and in an input, where there are many of
/// them, as among the codes of tickets.
bool holdsTexts(const DataColumn& column, bool isTarget) {
  constexpr size_t kManyTexts = 10, kRowsForEachSlip = 10;
  std::vector<size_t> counts(column.labels.size());
  for (const uint32_t code : column.codes) ++counts[code];
  size_t numbers = 0, texts = 0, different = 0, rarest = column.size();
  for (size_t code = 0; code < counts.size(); ++code) {
    if (WrittenNumber::parse(column.labels[code])) {
      numbers += counts[code];
    } else if (!isMissingMark(column.labels[code])) {
      texts += counts[code];
      ++different;
      rarest = std::min(rarest, counts[code]);
    }
  }
  if (texts > numbers) return true;
  if (std::ranges::all_of(column.labels, spellsNumber)) return false;
  if (counts.size() <= kMostNumberedClasses) return rarest >= kFewestRows;
  return !isTarget && different >= kManyTexts && texts * kRowsForEachSlip > column.size();
}

/// A sentence about a class that has too few rows to be learned and checked, and so may be a slip.
std::optional<std::string> describeRarestClass(const ColumnEncoding& target, const DataColumn& column) {
  const std::vector<uint32_t> classes = target.categoriesOf(column.asTexts());
  std::vector<size_t> counts(target.categories.size());
  for (const uint32_t each : classes)
    if (each != ColumnEncoding::kNoCategory) ++counts[each];
  const auto rarest = static_cast<uint32_t>(std::ranges::min_element(counts) - counts.begin());
  if (counts[rarest] >= kFewestRows) return std::nullopt;
  return fmt::format("The class {} has only {}. Check its spelling in row {}.",
                     quote(target.categories[rarest]), counted(counts[rarest], "row"),
                     withCommas(std::ranges::find(classes, rarest) - classes.begin() + 1));
}

/// A sentence about two categories that only their letter case tells apart.
std::optional<std::string> describeLetterCase(const DataColumn& column,
                                              std::span<const std::string> categories) {
  for (auto first = categories.begin(); first != categories.end(); ++first)
    for (auto second = first + 1; second != categories.end(); ++second)
      if (countCharacters(*first) <= 2 && caseFolded(*first) == caseFolded(*second))
        return fmt::format("In {}, short codes such as {} and {} are taken as different.", quote(column.name),
                           quote(*first), quote(*second));
  return std::nullopt;
}

/// A flag with a column's name, as a message shows it.
std::string flagFor(std::string_view flag, const DataColumn& column) {
  return fmt::format(fmt::runtime(isName(column.name) ? "`{} {}`" : "`{} '{}'`"), flag,
                     printable(column.name));
}

}  // namespace

ColumnFitter::ColumnFitter(const DataTable& table, const DataOptions& options,
                           std::vector<std::string>& notes)
    : table_(table),
      target_(table.column(options.target.value())),
      notes_(notes),
      uses_(table.columns.size()) {
  const auto assign = [&](const std::vector<std::string>& names, Use use) {
    for (const std::string& name : names) {
      Use& known = uses_[&table.column(name) - table.columns.data()];
      if (known != Use::Unsaid && known != use)
        throw Error(
            fmt::format("the column {} can be only one of ignored, categories and numbers", quote(name)));
      known = use;
    }
  };
  assign(options.ignored, Use::Ignored);
  assign(options.categories, Use::Categories);
  assign(options.numbers, Use::Numbers);
  if (useOf(target_) == Use::Ignored)
    throw Error(fmt::format("{} is the target, so it cannot be ignored", quote(target_.name)));
}

std::optional<std::vector<double>> ColumnFitter::numbersOf(const DataColumn& column) const {
  if (useOf(column) == Use::Categories) return std::nullopt;
  const std::string unit = sharedUnit(column.labels);
  if (useOf(column) == Use::Numbers || !column.isText()) return table_.numbersOf(column, unit);
  if (unit.empty() && holdsTexts(column, &column == &target_)) return std::nullopt;
  const std::string orIgnore = &column == &target_ ? "" : " or " + flagFor("--ignore", column);
  return table_.numbersOf(column, unit,
                          fmt::format("; if the column does not hold numbers, give {}{}",
                                      flagFor("--categories", column), orIgnore));
}

std::string ColumnFitter::unitOf(const DataColumn& column) {
  std::string unit = sharedUnit(column.labels);
  if (!unit.empty())
    notes_.push_back(fmt::format("{} is taken as numbers with the unit {}. {} makes them categories.",
                                 quote(column.name), quote(unit), flagFor("--categories", column)));
  return unit;
}

std::vector<std::string> ColumnFitter::categoriesIn(const DataColumn& column,
                                                    std::span<const uint32_t> rows) {
  const DataColumn texts = column.asTexts();
  std::vector<size_t> counts(texts.labels.size());
  for (const uint32_t row : rows) ++counts[texts.codes[row]];
  // Numbers come first, in their own order.
  std::map<std::pair<double, std::string>, size_t> commonest;
  std::optional<std::pair<size_t, size_t>> twoSpellings;
  for (size_t code = 0; code < counts.size(); ++code) {
    const std::string& label = texts.labels[code];
    if (counts[code] == 0 || (useOf(column) == Use::Categories ? label.empty() : isMissingMark(label)))
      continue;
    const std::string key = categoryKey(label);
    const double place = WrittenNumber::parse(key).value_or(WrittenNumber{2 * kLargestNumber}).value;
    size_t& holder = commonest.try_emplace({place, key}, code).first->second;
    if (holder != code) twoSpellings = {holder, code};
    if (counts[code] > counts[holder]) holder = code;
  }
  if (twoSpellings && commonest.size() <= Encoding::kMostClasses)
    notes_.push_back(fmt::format("In {}, spellings such as {} and {} are taken as the same.",
                                 quote(column.name), quote(texts.labels[twoSpellings->first]),
                                 quote(texts.labels[twoSpellings->second])));
  std::vector<std::string> categories;
  for (const auto& [key, code] : commonest) categories.push_back(texts.labels[code]);
  if (categories.size() <= Encoding::kMostClasses)
    if (std::optional<std::string> note = describeLetterCase(column, categories))
      notes_.push_back(std::move(*note));
  return categories;
}

ColumnEncoding ColumnFitter::fitTarget() {
  ColumnEncoding target{target_.name};
  const std::optional<std::vector<double>> numbers = numbersOf(target_);
  const std::vector<double> sorted = sortedPresent(numbers.value_or(std::vector<double>()));
  const size_t different = countDifferent(sorted);
  if (different > 1) {
    const bool isUnsaid = useOf(target_) == Use::Unsaid;
    if (isUnsaid && std::ranges::all_of(sorted, isZeroOrOne))
      return {.name = target.name, .unit = unitOf(target_)};
    const bool areWhole = std::ranges::all_of(sorted, isWhole);
    if (!isUnsaid || !areWhole || different > kMostNumberedClasses || sorted.size() < 3 * different) {
      if (isUnsaid && areWhole)
        notes_.push_back(
            fmt::format("{} has {} different whole numbers, and is taken as a number. {} makes them classes.",
                        quote(target.name), withCommas(different), flagFor("--categories", target_)));
      target.scale = {0, 1};
      target.unit = unitOf(target_);
      return target;
    }
    notes_.push_back(fmt::format(
        "{} has only {} different whole numbers, which are taken as classes. {} makes it a number.",
        quote(target.name), different, flagFor("--numbers", target_)));
  }

  std::vector<uint32_t> rows(table_.rows());
  std::iota(rows.begin(), rows.end(), 0);
  if (numbers) std::erase_if(rows, [&](uint32_t row) { return std::isnan((*numbers)[row]); });
  target.categories = categoriesIn(target_, rows);
  if (target.categories.size() < 2)
    throw Error(fmt::format("the target {} has {}, so there is nothing to predict", quote(target.name),
                            target.categories.empty() ? "no values" : "the same value in every row"));
  if (target.categories.size() > Encoding::kMostClasses)
    throw Error(fmt::format("the target {} has {} classes, and the limit is {}", quote(target.name),
                            withCommas(target.categories.size()), Encoding::kMostClasses));
  if (std::optional<std::string> note = describeRarestClass(target, target_))
    notes_.push_back(std::move(*note));
  return target;
}

std::nullopt_t ColumnFitter::leaveOut(const DataColumn& column, std::string_view reason,
                                      std::string_view flag) {
  notes_.push_back(fmt::format("{} is left out, since {}.{}", quote(column.name), reason,
                               flag.empty() ? "" : fmt::format(" {} keeps it.", flagFor(flag, column))));
  return std::nullopt;
}

std::optional<ColumnEncoding> ColumnFitter::fitNumbers(const DataColumn& column,
                                                       const std::vector<double>& numbers,
                                                       std::span<const uint32_t> training) {
  const bool isOnlyInput = std::ranges::count(uses_, Use::Ignored) + 2 == std::ssize(uses_);
  if (useOf(column) == Use::Unsaid && !isOnlyInput && looksLikeId(column.name, numbers))
    return leaveOut(column, "it looks like an id", "--numbers");
  std::vector<double> values;
  for (const uint32_t row : training) values.push_back(numbers[row]);
  values = sortedPresent(std::move(values));
  if (values.empty()) return leaveOut(column, "no training row has a value in it");
  ColumnEncoding input{.name = column.name, .missing = values[values.size() / 2], .unit = unitOf(column)};
  if (values.front() == 1 && values.back() == 1)
    input.missing = 0;  // It is a box that is ticked, or left empty.
  if (std::ranges::all_of(values, isZeroOrOne)) return input;
  if (values.front() == values.back()) return leaveOut(column, "it is the same in every training row");
  input.scale = scaleForInput(std::move(values));
  return input;
}

std::optional<ColumnEncoding> ColumnFitter::fitCategories(const DataColumn& column,
                                                          std::span<const uint32_t> training) {
  ColumnEncoding input{.name = column.name, .categories = categoriesIn(column, training)};
  const DataColumn texts = column.asTexts();
  const size_t empty = std::ranges::count_if(training, [&](uint32_t row) { return texts.text(row).empty(); });
  if (input.categories.size() == 1 && empty > 0) {
    notes_.push_back(
        fmt::format("{} is taken as either {} or empty.", quote(column.name), quote(input.categories[0])));
    return ColumnEncoding{.name = column.name, .categories = {"", input.categories[0]}, .missing = 0.5};
  }
  const size_t count = input.categories.size();
  if (count < 2) return leaveOut(column, "no two training rows have different values in it");
  // Numbers come first, and would not show why the column is taken as texts.
  const auto text = std::ranges::find_if_not(input.categories, spellsNumber);
  const std::string example = quote(text == input.categories.end() ? input.categories.front() : *text);
  if (useOf(column) == Use::Unsaid && isFreeText(count, training.size() - empty))
    return leaveOut(column, fmt::format("it has {} different texts, such as {}", withCommas(count), example),
                    "--categories");
  if (useOf(column) == Use::Unsaid)
    notes_.push_back(
        fmt::format("{} is taken as {} categories, such as {}.", quote(column.name), count, example));
  if (count == 2) input.missing = 0.5;
  return input;
}

std::optional<ColumnEncoding> ColumnFitter::fitInput(const DataColumn& column,
                                                     std::span<const uint32_t> training) {
  if (&column == &target_ || useOf(column) == Use::Ignored) return std::nullopt;
  table_.column(column.name);  // It must not be there twice.
  if (useOf(column) == Use::Unsaid && isUnnamed(column)) {
    uses_[&column - table_.columns.data()] = Use::Ignored;
    return leaveOut(column, "a column with no name is an index",
                    column.isText() ? "--categories" : "--numbers");
  }
  if (useOf(column) == Use::Unsaid && isNamedLikeId(column.name) &&
      isFreeText(column.labels.size(), column.size()))
    return leaveOut(column, "it looks like an id", "--categories");
  const std::optional<std::vector<double>> numbers = numbersOf(column);
  return numbers ? fitNumbers(column, *numbers, training) : fitCategories(column, training);
}

std::vector<ColumnEncoding> ColumnFitter::fitInputs(std::span<const uint32_t> training) {
  const size_t notesBefore = notes_.size();
  std::vector<ColumnEncoding> inputs;
  size_t sensors = 0;
  for (const DataColumn& column : table_.columns) {
    std::optional<ColumnEncoding> input = fitInput(column, training);
    if (!input) continue;
    sensors += input->sensors();
    if (sensors > Encoding::kMostSensors)
      throw Error(fmt::format("with the column {}, {} passes the limit of {} inputs", quote(column.name),
                              table_.title(), Encoding::kMostSensors),
                  "each category counts as an input; leave columns out by `--ignore`");
    inputs.push_back(std::move(*input));
  }
  if (inputs.empty())
    throw Error(fmt::format("{} has no column to predict {} from", table_.title(), quote(target_.name)),
                notes_.size() > notesBefore ? notes_.back() : "");
  return inputs;
}

std::vector<const DataColumn*> columnsThatSplit(const DataTable& table, const DataColumn& target) {
  const auto describesRows = [&](const DataColumn& column) {
    const std::optional<std::vector<double>> numbers = table.findNumbers(column);
    if (!numbers) return column.labels.size() > 1 && !isFreeText(column.labels.size(), table.rows());
    return varies(*numbers) && !looksLikeId(column.name, *numbers);
  };
  std::vector<const DataColumn*> columns{&target};
  for (const DataColumn& column : table.columns)
    if (&column != &target && !isUnnamed(column) && describesRows(column)) columns.push_back(&column);
  return columns;
}

}  // namespace neurula
