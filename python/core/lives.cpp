#include "python/core/bindings.hpp"
#include "toolchain/lattice/stepped_life.hpp"

namespace neurula::python {
namespace {

template <class Range, class Part>
auto columnOf(const Range& rows, Part part) {
  py::array_t<std::remove_cvref_t<std::invoke_result_t<Part, std::ranges::range_reference_t<const Range>>>>
      column(std::array{std::ssize(rows)});
  std::ranges::transform(rows, column.mutable_data(), part);
  return column;
}

/// The types' names, and the columns. A cell's type is an index into those names.
py::tuple cellsOf(const SteppedLife& life) {
  using Cell = Snapshot::Cell;
  const std::vector<Cell> cells = life.organism().snapshot().cells;
  std::map<ir::Operand, uint32_t> numbers;
  std::vector<std::string> names;
  const auto numberOf = [&](const Cell& cell) {
    const auto [entry, isNew] = numbers.try_emplace(cell.type, names.size());
    if (isNew) names.push_back(spell(cell.type));
    return entry->second;
  };
  const auto types = columnOf(cells, numberOf);
  return py::make_tuple(
      names, columnOf(cells, &Cell::id),
      columnOf(cells, [](const Cell& cell) { return static_cast<int32_t>(cell.position.x); }),
      columnOf(cells, [](const Cell& cell) { return static_cast<int32_t>(cell.position.y); }), types,
      columnOf(cells, &Cell::activation));
}

py::tuple synapsesOf(const SteppedLife& life) {
  using Synapse = Synapses::Synapse;
  const std::vector<Synapse> synapses = life.organism().snapshot().synapses;
  return py::make_tuple(columnOf(synapses, &Synapse::from), columnOf(synapses, &Synapse::to),
                        columnOf(synapses, &Synapse::weight));
}

py::dict fieldsOf(SteppedLife& life) {
  const Size size = life.organism().context().tissue().size;
  py::dict fields;
  for (const auto& [substrate, values] : life.state().fields)
    fields[spell(substrate).c_str()] = Levels({size.height, size.width}, values.data());
  return fields;
}

Levels step(SteppedLife& life, const Levels& inputs, float reward) {
  return arrayOf(life.step({inputs.data(), static_cast<size_t>(inputs.size())}, reward));
}

/// A row of inputs for each step, and the same of outputs.
Levels run(SteppedLife& life, const Levels& inputs, const Levels& rewards) {
  constexpr py::ssize_t kStepsBetweenSignals = 16;
  const auto sensors = static_cast<size_t>(inputs.shape(1));
  Levels outputs({inputs.shape(0), std::ssize(life.organism().outputs())});
  float* next = outputs.mutable_data();
  for (py::ssize_t row = 0; row < inputs.shape(0); ++row) {
    next = std::ranges::copy(life.step({inputs.data() + row * sensors, sensors}, rewards.at(row)), next).out;
    if (row % kStepsBetweenSignals == 0 && PyErr_CheckSignals() != 0) throw py::error_already_set();
  }
  return outputs;
}

}  // namespace

void bindLives(py::module_& core) {
  py::class_<SteppedLife>(core, "Life")
      .def(py::init([](const ir::Genome& genome, const WorldHandle& handle, uint64_t seed,
                       std::string_view engine, std::optional<std::string_view> saved) {
        return std::make_unique<SteppedLife>(genome, *handle.world, seed, parseEngineKind(engine), saved);
      }))
      .def("step", step)
      .def("run", run)
      .def("age", [](const SteppedLife& life) { return life.organism().age(); })
      .def("cells", cellsOf)
      .def("synapses", synapsesOf)
      .def("fields", fieldsOf)
      .def("save", &SteppedLife::save);
}

}  // namespace neurula::python
