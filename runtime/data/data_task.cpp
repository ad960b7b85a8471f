#include "runtime/data/data_task.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace neurula {
namespace {

const std::vector<uint32_t>& rowsOf(const DataSet& data, DataTask::Part part) {
  return part == DataTask::Part::Fitted ? data.split().fitted : data.split().training;
}

/// The outputs of a run of rows, taken one actuator at a time so that the loops are over vectors.
struct RowBlock {
  static constexpr size_t kRows = 256;

  std::array<float, kRows> squaredError{}, highest{};
  std::array<uint32_t, kRows> winner{};

  void add(uint32_t actuator, const float* outputs, const float* expected, size_t count) {
    for (size_t row = 0; row < count; ++row) {
      const float output = outputs[row];
      const float error = output - expected[row];
      squaredError[row] += error * error;
      winner[row] = std::max(winner[row], actuator * static_cast<uint32_t>(output > highest[row]));
      highest[row] = output > highest[row] ? output : highest[row];
    }
  }
};

}  // namespace

DataTask::DataTask(std::shared_ptr<const DataSet> data, Part part, uint32_t adultAt, uint32_t hold)
    : DataRows(data->encode(rowsOf(*data, part)), adultAt, hold), data_(std::move(data)) {
  std::vector<uint32_t> all, validation;
  for (const uint32_t row : rowsOf(*data_, part)) {
    all.push_back(truths_.size());
    validates_.push_back(std::ranges::binary_search(data_->split().validation, row) ? 1 : 0);
    if (validates_.back() != 0) validation.push_back(all.back());
    truths_.push_back(data_->encoding().target.targetLevel(data_->targets()[row]));
  }
  validationRows_ = validation.size();
  squaresOfAll_ = totalSquares(truths_, all);
  squaresOfValidation_ = validation.empty() ? 0 : totalSquares(truths_, validation);
}

std::shared_ptr<const DataTask> DataTask::fittedPart() const {
  std::call_once(fittedPartIsMade_,
                 [&] { fittedPart_ = std::make_shared<DataTask>(data_, Part::Fitted, adultAt(), hold()); });
  return fittedPart_;
}

void DataTask::measure(std::span<const float> outputs, Outcome& outcome) const {
  const size_t rows = truths_.size();
  outcome.measures = {0, 0, 1, 1};
  if (outcome.scoredSteps < rows) return;

  // These are for the fitted rows, and for the others. A loss is a wrong class, or a number's squared error.
  std::array<double, 2> errors{}, losses{};
  const bool hasClasses = data_->encoding().hasClasses();
  const uint32_t count = actuators();
  for (size_t first = 0; first < rows; first += RowBlock::kRows) {
    const size_t size = std::min(RowBlock::kRows, rows - first);
    RowBlock block;
    for (uint32_t actuator = 0; actuator < count; ++actuator)
      block.add(actuator, &outputs[actuator * rows + first], expectedOf(actuator) + first, size);
    for (size_t index = 0; index < size; ++index) {
      const size_t row = first + index;
      double answer = outputs[row];
      if (hasClasses) answer = count > 1 ? block.winner[index] : static_cast<uint32_t>(outputs[row] >= 0.5F);
      const double squared = (answer - truths_[row]) * (answer - truths_[row]);
      errors[validates_[row]] += block.squaredError[index];
      losses[validates_[row]] += hasClasses ? std::min(squared, 1.0) : squared;
    }
  }

  const auto score = [&](double loss, size_t size, double squares) {
    return hasClasses ? (static_cast<double>(size) - loss) / static_cast<double>(size)
                      : rSquared(loss, squares);
  };
  const auto mean = [&](double error, size_t size) { return error / static_cast<double>(size * count); };
  const double overall = score(losses[0] + losses[1], rows, squaresOfAll_);
  const double fitted = mean(errors[0], rows - validationRows_);
  outcome.measures = {overall, overall, fitted, fitted};
  if (validationRows_ == 0) return;
  outcome.measures[kValidationScore] = score(losses[1], validationRows_, squaresOfValidation_);
  outcome.measures[kValidationError] = mean(errors[1], validationRows_);
}

std::string DataTask::toToml() const { return fmt::format("hold = {}\n", hold()) + data_->toToml(); }

}  // namespace neurula
