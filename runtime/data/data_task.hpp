#pragma once

#include <array>
#include <mutex>

#include "runtime/data/data_set.hpp"
#include "runtime/tasks/data_rows.hpp"

namespace neurula {

/// The training rows of a data set as trials, in the file's order, with measures of how well a life predicted
/// them.
class DataTask final : public DataRows {
 public:
  /// The places of `Outcome::measures`. The first is over all the rows, and the errors are mean squared
  /// distances of outputs from their expected levels.
  enum Measure : uint8_t { kScore, kValidationScore, kFittedError, kValidationError };
  /// The measures' names for classes, and for a number.
  static constexpr std::array<std::string_view, 4> kClassMeasures{"accuracy", "validation_accuracy",
                                                                  "fitted_mse", "validation_mse"};
  static constexpr std::array<std::string_view, 4> kNumberMeasures{"r2", "validation_r2", "fitted_mse",
                                                                   "validation_mse"};

  enum class Part : uint8_t {
    Training,
    Fitted,  ///< It has no rows that validate, so those measures are of the fitted rows too.
  };

  DataTask(std::shared_ptr<const DataSet> data, Part part, uint32_t adultAt, uint32_t hold);

  const std::shared_ptr<const DataSet>& data() const { return data_; }
  /// The same task for `Part::Fitted`. It is made once, since every island of a search asks for it.
  std::shared_ptr<const DataTask> fittedPart() const;
  std::span<const std::string_view> measureNames() const {
    return data_->encoding().hasClasses() ? kClassMeasures : kNumberMeasures;
  }
  /// Sets the measures of a life from its outputs, by actuator and then by row. A life that did not reach
  /// every row gets the largest errors.
  void measure(std::span<const float> outputs, Outcome& outcome) const;

  std::vector<std::string> sensorNames() const override { return data_->encoding().ports().sensorNames; }
  std::vector<std::string> actuatorNames() const override { return data_->encoding().ports().actuatorNames; }
  std::string toToml() const override;

 private:
  std::shared_ptr<const DataSet> data_;
  std::vector<uint8_t> validates_;  ///< By trial.
  /// By trial: the index of its class, or the level of its number, even where no output can reach that.
  std::vector<double> truths_;
  size_t validationRows_ = 0;
  double squaresOfAll_ = 0, squaresOfValidation_ = 0;  ///< Of the truths, about their mean.
  mutable std::once_flag fittedPartIsMade_;
  mutable std::shared_ptr<const DataTask> fittedPart_;
};

}  // namespace neurula
