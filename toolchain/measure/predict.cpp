#include "toolchain/measure/predict.hpp"

#include <algorithm>
#include <numeric>

#include "compiler/ir/optimise.hpp"
#include "runtime/data/data_task.hpp"
#include "runtime/lattice_life/simulator.hpp"

namespace neurula {
namespace {

/// Lives one life with these rows as its trials, and appends what it made of them.
void predictRows(const ir::Genome& genome, const LatticeWorld& trained, Rows rows, const Engine& engine,
                 Outputs outputs, Predictions& predictions) {
  const size_t count = rows.size();
  const auto world = std::make_shared<LatticeWorld>(trained);
  world->task = std::make_shared<DataRows>(std::move(rows), *trained.tissue.adultAt, trained.data->hold());
  world->steps = world->task->length();
  world->data = nullptr;
  world->noise = 0;

  const LatticeExecutable executable(optimise(genome, ir::Observed::Behaviour), engine, *world, 1);
  OutputRecord record(world->tissue.actuators, count);
  LatticeSimulator(world).live(executable, trained.growthSeed(0),
                               {.observed = ir::Observed::Behaviour, .record = &record});
  for (size_t row = 0; row < count; ++row) {
    predictions.values.push_back(trained.data->data()->encoding().decode(record.of(0) + row, count));
    if (outputs == Outputs::Dropped) continue;
    for (uint32_t actuator = 0; actuator < world->tissue.actuators; ++actuator)
      predictions.outputs.push_back(record.of(actuator)[row]);
  }
}

}  // namespace

std::shared_ptr<const DataSet> dataSetOf(const World& world) {
  return world.goal.isDataSet ? asLattice(world)->data->data() : nullptr;
}

std::shared_ptr<const DataSet> requireDataSet(const World& world) {
  if (world.goal.isDataSet) return dataSetOf(world);
  throw Error("this genome's world has no data set, so there is nothing to predict",
              "keep it beside the .toml file that `neurula evolve --data` wrote, or name that by `--world`");
}

DataTable readRowsToPredict(const Path& path, const World& world) {
  constexpr size_t kMostRows = 10'000'000;
  TableRequest request = requireDataSet(world)->encoding().request(false);
  request.mostRows = kMostRows;
  return readTable(readSource(path, kDataLimitInMiB), request);
}

Predictions predict(const ir::Genome& genome, const World& world, const DataTable& table,
                    const Engine& engine, Outputs outputs) {
  constexpr size_t kRowsInLife = 65'536;  // It bounds the memory that levels take.
  const std::shared_ptr<const DataSet> data = requireDataSet(world);
  const InputEncoder inputs(data->encoding(), table);
  Predictions predictions{.notes = inputs.notes()};
  for (size_t first = 0; first < table.rows(); first += kRowsInLife) {
    std::vector<uint32_t> rows(std::min(kRowsInLife, table.rows() - first));
    std::iota(rows.begin(), rows.end(), first);
    predictRows(genome, *asLattice(world), inputs.encode(rows), engine, outputs, predictions);
  }
  return predictions;
}

std::optional<HoldoutScore> scoreHoldout(const ir::Genome& genome, const World& world, const Engine& engine) {
  const std::shared_ptr<const DataSet> data = requireDataSet(world);
  const std::vector<uint32_t>& rows = data->split().holdout;
  if (rows.empty()) return std::nullopt;
  Predictions predictions;
  predictRows(genome, *asLattice(world), data->encode(rows), engine, Outputs::Dropped, predictions);
  return HoldoutScore{rows.size(), data->score(rows, predictions.values), data->scoreOfConstant(rows),
                      predictions.values};
}

}  // namespace neurula
