#include <algorithm>

#include "python/core/bindings.hpp"
#include "toolchain/engines/engines.hpp"
#include "toolchain/measure/predict.hpp"

namespace neurula::python {
namespace {

using Numbers = py::array_t<double, py::array::c_style | py::array::forcecast>;
/// Texts, or else numbers with NaN where one is missing.
using Values = std::variant<std::vector<std::string>, Numbers>;
using Columns = std::vector<std::pair<std::string, Values>>;

DataColumn dataColumnOf(std::string_view name, const Values& values) {
  if (const auto* texts = std::get_if<std::vector<std::string>>(&values))
    return DataColumn::ofTexts(name, *texts);
  const auto& numbers = std::get<Numbers>(values);
  return DataColumn::ofNumbers(name, {numbers.data(), numbers.data() + numbers.size()});
}

DataTable tableOf(const Columns& columns) {
  DataTable table;
  for (const auto& [name, values] : columns) table.columns.push_back(dataColumnOf(name, values));
  return table;
}

/// The predictions by row, the outputs by row and actuator, and the notes.
py::tuple predictTable(const ir::Genome& genome, const WorldHandle& handle, const DataTable& table,
                       std::string_view engine) {
  Predictions made;
  interruptibly([&](const std::atomic<bool>& /*stop*/) {
    made = predict(genome, *handle.world, table, *makeEngine(parseEngineKind(engine)), Outputs::Kept);
  });
  const py::ssize_t rows = std::ssize(made.values);
  const py::ssize_t actuators = handle.world->periphery().actuators;
  return py::make_tuple(Numbers(std::array{rows}, made.values.data()),
                        Levels({rows, actuators}, made.outputs.data()), made.notes);
}

py::tuple predictColumns(const ir::Genome& genome, const WorldHandle& handle, const Columns& columns,
                         std::string_view engine) {
  return predictTable(genome, handle, tableOf(columns), engine);
}

py::tuple predictFile(const ir::Genome& genome, const WorldHandle& handle, const std::string& path,
                      std::string_view engine) {
  return predictTable(genome, handle, readRowsToPredict(path, *handle.world), engine);
}

std::vector<std::string> inputNames(const WorldHandle& handle) {
  std::vector<std::string> names;
  const std::shared_ptr<const DataSet> data = requireDataSet(*handle.world);
  for (const ColumnEncoding& input : data->encoding().inputs) names.push_back(input.name);
  return names;
}

/// The texts of the target's classes, in order. There are none where it is a number.
std::vector<std::string> classNames(const WorldHandle& handle) {
  const std::shared_ptr<const DataSet> data = requireDataSet(*handle.world);
  const Encoding& encoding = data->encoding();
  if (!encoding.hasClasses() || !encoding.target.categories.empty()) return encoding.target.categories;
  return {encoding.spell(0), encoding.spell(1)};
}

/// The class of each value, or a larger number than any where it has none.
std::vector<uint32_t> classesOf(const WorldHandle& handle, const Values& values) {
  return ColumnEncoding{.categories = classNames(handle)}.categoriesOf(dataColumnOf("", values).asTexts());
}

DataOptions optionsOf(std::string target, std::optional<double> holdout, std::optional<uint64_t> seed,
                      std::vector<std::string> ignored, std::vector<std::string> categories,
                      std::vector<std::string> numbers, std::optional<bool> requiresTarget) {
  return {.target = std::move(target),
          .holdout = holdout,
          .seed = seed,
          .ignored = std::move(ignored),
          .categories = std::move(categories),
          .numbers = std::move(numbers),
          .requiresTarget = requiresTarget};
}

}  // namespace

void bindData(py::module_& core) {
  core.attr("most_data_rows") = DataSet::kMostRows;
  py::class_<DataOptions>(core, "DataOptions").def(py::init(&optionsOf));
  core.def("data_from_columns", [](const Columns& columns) {
    return TaskSource::ofData(std::make_shared<DataTable>(tableOf(columns)));
  });
  core.def("data_from_csv", [](std::string name, std::string text) {
    return TaskSource::ofData(std::make_shared<Source>(std::move(name), std::move(text)));
  });
  core.def("input_names", inputNames);
  core.def("class_names", classNames);
  core.def("classes_of", classesOf);
  core.def("predict_columns", predictColumns);
  core.def("predict_file", predictFile);
}

}  // namespace neurula::python
