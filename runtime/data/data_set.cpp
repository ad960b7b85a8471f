#include "runtime/data/data_set.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "runtime/data/cells.hpp"
#include "runtime/data/column_fitter.hpp"
#include "runtime/data/row_keys.hpp"
#include "runtime/data/scale.hpp"
#include "runtime/data/searched_rows.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

double meanOf(std::span<const double> values, std::span<const uint32_t> rows) {
  double sum = 0;
  for (const uint32_t row : rows) sum += values[row];
  return sum / static_cast<double>(rows.size());
}

void requireShape(const DataTable& table, const DataOptions& options) {
  if (!options.target) throw DataSet::errorForNoTarget(table);
  if (table.rows() == 0) throw Error(fmt::format("{} has no rows", table.title()));
  if (table.rows() > DataSet::kMostRows)
    throw Error(fmt::format("the data pass the limit of {}", counted(DataSet::kMostRows, "row")),
                "use a sample of them");
  for (const DataColumn& column : table.columns)
    if (column.size() != table.rows())
      throw Error(fmt::format("the column {} has {}, and the first has {}", quote(column.name),
                              counted(column.size(), "row"), withCommas(table.rows())));
  if (const double share = options.holdout.value_or(0); !(share >= 0) || share > DataOptions::kLargestHoldout)
    throw Error(fmt::format("`holdout` must be a share from 0 to {}", DataOptions::kLargestHoldout));
}

void requireRowsIn(const DataTable& table, const ListedRows& listed) {
  for (const std::vector<uint32_t>* rows : {&listed.validation, &listed.holdout})
    if (!rows->empty() && rows->back() >= table.rows())
      throw listed.origin.error(fmt::format("row {} is listed, and the data have only {}",
                                            withCommas(rows->back() + 1), counted(table.rows(), "row")),
                                "leave out `held_out_rows` and `validation_rows`, to have the rows drawn");
}

}  // namespace

std::shared_ptr<const DataTable> DataSet::read(const SourcePtr& csv, const DataOptions& options) {
  TableRequest request;
  if (options.encoding) {
    request = options.encoding->request(true);
  } else if (options.target) {
    request = {.expected = {*options.target}, .asTexts = options.categories};
    request.asTexts.push_back(*options.target);
  }
  request.mostRows = kMostRows;
  return std::make_shared<DataTable>(readTable(csv, request));
}

Error DataSet::errorForNoTarget(const DataTable& table) {
  return Error("say by `--target` which column to predict", suggestion("", table.names()));
}

DataSet::DataSet(std::shared_ptr<const DataTable> table, const DataOptions& options)
    : table_(std::move(table)),
      holdoutShare_(options.holdout.value_or(DataOptions::kUsualHoldout)),
      seed_(options.seed) {
  requireShape(*table_, options);
  if (options.encoding) {
    encoding_ = *options.encoding;
    splitRows(options);
  } else {
    ColumnFitter fitter(*table_, options, notes_);
    encoding_.target = fitter.fitTarget();
    splitRows(options);
    if (!encoding_.hasClasses()) scaleTarget();
    encoding_.inputs = fitter.fitInputs(split_.training);
  }
  inputs_.emplace(encoding_, *table_);
  std::ranges::copy(inputs_->notes(), std::back_inserter(notes_));
  notes_.insert(notes_.begin(), summary());
}

std::vector<uint32_t> DataSet::readTargets(bool requiresTarget) {
  const ColumnEncoding& target = encoding_.target;
  const DataColumn& column = table_->column(target.name);
  const auto refuseClass = [&](size_t row, std::string_view cell) {
    return table_->errorAt(row, column,
                           fmt::format("has {}, which is not one of the world's classes", quote(cell)), "");
  };
  if (target.categories.empty()) {
    targets_ = table_->numbersOf(column, target.unit);
  } else {
    const DataColumn texts = column.asTexts();
    for (const uint32_t category : target.categoriesOf(texts)) {
      const bool isKnown = category != ColumnEncoding::kNoCategory;
      if (const std::string& text = texts.text(targets_.size()); !isKnown && !isMissingNumber(text))
        throw refuseClass(targets_.size(), text);
      targets_.push_back(isKnown ? category : std::numeric_limits<double>::quiet_NaN());
    }
  }

  std::vector<uint32_t> rows, lacking;
  for (uint32_t row = 0; const double value : targets_) {
    if (encoding_.hasClasses() && target.categories.empty() && !std::isnan(value) && value != 0 && value != 1)
      throw refuseClass(row, fmt::to_string(value));
    (std::isnan(value) ? lacking : rows).push_back(row++);
  }
  if (lacking.empty()) return rows;
  if (requiresTarget)
    throw table_->errorAt(lacking.front(), column, "has no value", "fill it in, or remove the row");
  notes_.push_back(
      fmt::format("{} has no value in {}, such as row {}. Those are left out, and `--missing-target refuse` "
                  "makes them an error.",
                  quote(target.name), counted(lacking.size(), "row"), withCommas(lacking.front() + 1)));
  return rows;
}

void DataSet::splitRows(const DataOptions& options) {
  const std::vector<uint32_t> numbers = readTargets(options.requiresTarget.value_or(false));
  const std::vector<EarlierUse> uses = earlierUses(*table_, numbers, options.searched);
  std::vector<Split::Row> rows;
  for (const uint32_t number : numbers)
    rows.push_back({.number = number, .target = targets_[number], .use = uses[rows.size()]});
  if (const size_t count = std::ranges::count_if(uses, wasTrainedOn))
    notes_.push_back(
        fmt::format("An earlier search trained on {}, so none of those is held out.", counted(count, "row")));

  if (!options.listed) {
    split_ = drawSplit(std::move(rows), numbers);
    return;
  }
  requireRowsIn(*table_, *options.listed);
  split_ = Split::follow(rows, *options.listed);
  if (split_.fitted.empty() || split_.validation.empty())
    throw options.listed->origin.error("these lists must leave a row to be fitted, and have one to validate");
}

Split DataSet::drawSplit(std::vector<Split::Row> rows, std::span<const uint32_t> numbers) const {
  const DataColumn& target = table_->column(encoding_.target.name);
  for (size_t index = 0; const uint64_t key : rowKeys(*table_, columnsThatSplit(*table_, target), numbers))
    rows[index++].key = key;
  const bool needsHoldout = holdoutShare_ > 0 && std::ranges::none_of(rows, wasTrainedOn, &Split::Row::use);
  Split split = Split::draw(std::move(rows), encoding_.hasClasses(), holdoutShare_, seed_.value_or(0));
  if (split.validation.empty() || (needsHoldout && split.holdout.empty()))
    throw Error(fmt::format("{} has too few rows{} to keep some back for a check", table_->title(),
                            encoding_.hasClasses() ? " of each class" : ""),
                "give more rows, or a smaller `--holdout`");
  return split;
}

bool DataSet::hasSameJudgedRows(const DataSet& other) const {
  return judgedRows().size() == other.judgedRows().size() &&
         std::ranges::count(
             matchRows(*table_, judgedRows(), *other.table_, other.judgedRows(), Likeness::Equal),
             std::optional<uint32_t>()) == 0;
}

void DataSet::scaleTarget() {
  std::vector<double> values;
  for (const uint32_t row : split_.training) values.push_back(targets_[row]);
  std::ranges::sort(values);
  ColumnEncoding& target = encoding_.target;
  if (values.front() == values.back())
    throw Error(fmt::format("the target {} is the same in every training row", quote(target.name)));
  target.scale = scaleForTarget(values);
  const auto isBeyond = [&](double value) { return std::fabs(target.targetLevel(value) - 0.5) > 0.5; };
  if (const size_t outliers = std::ranges::count_if(values, isBeyond))
    notes_.push_back(
        fmt::format("In {}, {} lies far outside its usual range of {} to {}. No prediction will go so far.",
                    counted(outliers, "training row"), quote(target.name), target.scale[0], target.scale[1]));
}

std::string DataSet::summary() const {
  const size_t classes = std::max<size_t>(encoding_.actuators(), 2);
  return fmt::format("Predicting {} ({}) from {}. Of {}, {} are fitted, {} validate and {} are held out.",
                     quote(encoding_.target.name),
                     encoding_.hasClasses() ? counted(classes, "class", "classes") : "a number",
                     counted(encoding_.inputs.size(), "column"),
                     counted(split_.training.size() + split_.holdout.size(), "row"),
                     withCommas(split_.fitted.size()), withCommas(split_.validation.size()),
                     withCommas(split_.holdout.size()));
}

Rows DataSet::encode(std::span<const uint32_t> rows) const {
  Rows result = inputs_->encode(rows);
  for (size_t index = 0; index < rows.size(); ++index) {
    float* expected = &result.values[index * (result.sensors + result.actuators) + result.sensors];
    const double target = targets_[rows[index]];
    if (encoding_.target.categories.empty()) {
      *expected = static_cast<float>(std::clamp(encoding_.target.targetLevel(target), 0.0, 1.0));
    } else {
      expected[static_cast<size_t>(target)] = 1;
    }
  }
  return result;
}

double DataSet::score(std::span<const uint32_t> rows, std::span<const double> predictions) const {
  double right = 0, squares = 0;
  for (size_t index = 0; index < rows.size(); ++index) {
    const double error = predictions[index] - targets_[rows[index]];
    right += error == 0 ? 1 : 0;
    squares += error * error;
  }
  return encoding_.hasClasses() ? right / static_cast<double>(rows.size())
                                : rSquared(squares, totalSquares(targets_, rows));
}

double DataSet::scoreOfConstant(std::span<const uint32_t> rows) const {
  double constant = meanOf(targets_, split_.training);
  if (encoding_.hasClasses()) {
    std::vector<size_t> counts(Encoding::kMostClasses);
    for (const uint32_t row : split_.training) ++counts[static_cast<size_t>(targets_[row])];
    constant = static_cast<double>(std::ranges::max_element(counts) - counts.begin());
  }
  return score(rows, std::vector<double>(rows.size(), constant));
}

double totalSquares(std::span<const double> values, std::span<const uint32_t> rows) {
  const double mean = meanOf(values, rows);
  double sum = 0;
  for (const uint32_t row : rows) sum += (values[row] - mean) * (values[row] - mean);
  return sum;
}

}  // namespace neurula
