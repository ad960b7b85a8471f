// `neurula._core` is the thinnest layer over the C++ API. The package's Python files give it its public face.
#pragma once

#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <atomic>
#include <functional>

#include "toolchain/load/loader.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::python {

namespace py = pybind11;

using Levels = py::array_t<float, py::array::c_style | py::array::forcecast>;

/// Make every array by its shape, as this does. Given a count, pybind11 2.10 gets NumPy 2's strides wrong.
inline Levels arrayOf(std::span<const float> values) {
  return Levels(std::array{std::ssize(values)}, values.data());
}

/// What Python holds a resolved world by.
struct WorldHandle {
  std::shared_ptr<const World> world;
};

/// Genomes that go from a search to `score` without a Python object for each.
struct GenomeList {
  std::vector<ir::Genome> genomes;
};

/// A world file with changes to it. What it leaves unsaid, each genome decides.
struct WorldPlan {
  WorldPlan(WorldFile itsFile, std::string itsScenario, const Setup& itsChanges)
      : file(std::make_shared<WorldFile>(std::move(itsFile))),
        scenario(std::move(itsScenario)),
        changes(itsChanges),
        setup(file->setupFor(scenario).overriddenBy(changes)),
        loader({.changes = changes}) {}

  WorldHandle worldFor(const ir::Genome& genome) { return {loader.worldFor(file, scenario, genome)}; }

  std::shared_ptr<const WorldFile> file;
  std::string scenario;
  Setup changes;
  Setup setup;  ///< The scenario's, with the changes.
  Loader loader;
};

std::vector<Assignment> assignmentsOf(const std::map<std::string, std::string>& settings);

/// Calls `work(stop)` on another thread, without the GIL. Ctrl-C sets `stop`, and is raised once the work has
/// ended. So does the interpreter's exit, for a call from a daemon thread.
void interruptibly(const std::function<void(std::atomic<bool>& stop)>& work);

void bindInterruptions();
void bindGenomes(py::module_& core);
void bindWorlds(py::module_& core);
void bindArrayTasks(py::module_& core);
void bindLives(py::module_& core);
void bindScores(py::module_& core);
void bindData(py::module_& core);
void bindSpaces(py::module_& core);
void bindEnvironments(py::module_& core);
void bindSearches(py::module_& core);
void bindAskAndTell(py::module_& core);

}  // namespace neurula::python
