// What a genome makes of rows of data.
#pragma once

#include "runtime/data/data_set.hpp"
#include "runtime/model/world.hpp"
#include "support/files.hpp"

namespace neurula {

/// The data set of a world, or null where its task is none.
std::shared_ptr<const DataSet> dataSetOf(const World& world);
/// The same, but it throws `Error` in place of null.
std::shared_ptr<const DataSet> requireDataSet(const World& world);

struct Predictions {
  /// By row: the index of a class, or a number in the target's units. `Encoding::spell` gives its text.
  std::vector<double> values;
  /// By row and then by actuator: the outputs that those were read from, if they were asked for.
  std::vector<float> outputs;
  /// Sentences about values that were missing, and categories that the training rows lack.
  std::vector<std::string> notes;
};

/// Whether to keep every output. With many classes those take far more memory than the table does.
enum class Outputs : uint8_t { Dropped, Kept };

/// Reads from a CSV file the columns that a data set's world predicts from. Throws `Error`.
DataTable readRowsToPredict(const Path& path, const World& world);

/// Gives each row of a table to the adult that the genome grows in a data set's world, with no noise. It
/// takes the table's columns by name, and ignores any others. Throws `Error`.
Predictions predict(const ir::Genome& genome, const World& world, const DataTable& table,
                    const Engine& engine, Outputs outputs = Outputs::Dropped);

/// How a genome does on the rows that its world holds out.
struct HoldoutScore {
  size_t rows = 0;
  double score = 0;                 ///< As `DataSet::score` has it.
  double ofConstant = 0;            ///< The same for the best constant of the training rows.
  std::vector<double> predictions;  ///< For each of those rows, as `Predictions::values` has them.
};

/// Nothing where the world holds no rows out.
std::optional<HoldoutScore> scoreHoldout(const ir::Genome& genome, const World& world, const Engine& engine);

}  // namespace neurula
