// How a data set's columns become levels from 0 to 1, and how outputs become its target again.
#pragma once

#include "runtime/data/data_table.hpp"
#include "runtime/data/table_reader.hpp"
#include "runtime/tasks/ports.hpp"
#include "runtime/tasks/schedule.hpp"

namespace neurula {

/// How one column is encoded. With neither a scale nor categories, its values are levels already.
struct ColumnEncoding {
  /// A scale spans the levels from `kMargin` to `1 - kMargin`, which leaves room for values beyond it.
  static constexpr double kMargin = 0.1;
  static constexpr double kSpan = 1 - 2 * kMargin;

  std::string name;
  /// Rising values that get evenly spaced levels, with straight lines between them. A target has two.
  std::vector<double> scale;
  std::vector<std::string> categories;
  /// The value that takes the place of a missing one. With two categories it is a level.
  double missing = 0;
  std::string unit;  ///< What may follow each number in a cell, such as `kg`.

  /// Each category has a sensor, but two share one, which is 1 for the second.
  size_t sensors() const { return categories.size() > 2 ? categories.size() : 1; }
  /// The level of a number that is an input. Beyond the scale it nears 0 or 1, and never gets there.
  float inputLevel(double value) const;
  /// The level of a number that is a target. It may lie outside [0, 1].
  double targetLevel(double value) const;

  static constexpr uint32_t kNoCategory = ~uint32_t{0};
  /// By row, the index of the category that a column of texts has, or `kNoCategory`.
  std::vector<uint32_t> categoriesOf(const DataColumn& texts) const;
};

/// The encoding of a whole data set. A *prediction* is the index of a class, or else a number in the target's
/// own units. A target of 0 and 1 has two classes and one actuator.
struct Encoding {
  static constexpr size_t kMostSensors = 256;
  static constexpr size_t kMostClasses = 256;

  std::vector<ColumnEncoding> inputs;
  ColumnEncoding target;

  bool hasClasses() const { return target.scale.empty(); }
  uint32_t sensors() const;
  uint32_t actuators() const { return std::max<size_t>(target.categories.size(), 1); }
  /// Names of letters, digits and `_`, which are made from those of the columns and all differ.
  Ports ports() const;
  /// What to ask of a CSV file for its inputs, and perhaps its target.
  TableRequest request(bool withTarget) const;

  /// The prediction for one row's outputs, which lie `stride` floats apart. Of equal outputs the first wins.
  double decode(const float* outputs, size_t stride) const;
  /// A prediction as the user would write it.
  std::string spell(double prediction) const;
};

/// A table's input columns, checked against an encoding, from which any of its rows can be encoded.
class InputEncoder {
 public:
  /// Takes the columns by name. Throws `Error` for one that is absent, or a bad cell. `encoding` must outlive
  /// it.
  InputEncoder(const Encoding& encoding, const DataTable& table);

  /// The levels of these rows, with every expected output 0.
  Rows encode(std::span<const uint32_t> rows) const;
  /// A sentence for each column that has missing values, or categories that the encoding lacks.
  const std::vector<std::string>& notes() const { return notes_; }

 private:
  void addNumbers(const ColumnEncoding& input, const std::vector<double>& numbers);
  void addCategories(const ColumnEncoding& input, const DataColumn& texts);

  const Encoding& encoding_;
  /// By input and row: a level, or for an input with several sensors, the index of the one that is 1, or -1.
  std::vector<std::vector<float>> values_;
  std::vector<std::string> notes_;
};

}  // namespace neurula
