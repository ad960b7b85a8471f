// A Python function as a task for any number of segments.
#include "runtime/tasks/array_tasks.hpp"

#include "python/core/bindings.hpp"

namespace neurula::python {
namespace {

/// `compute` maps one row's inputs to its outputs, which it has checked. It is called whenever a world is
/// resolved, on any thread, and never during a life.
TaskSource arrayFunctionTask(py::function compute, uint32_t sensorArrays, uint32_t actuatorArrays) {
  const std::shared_ptr<py::function> held(new py::function(std::move(compute)), [](py::function* function) {
    const py::gil_scoped_acquire lock;
    delete function;
  });
  const auto call = [held](std::span<const float> inputs, std::span<float> outputs) {
    const py::gil_scoped_acquire lock;
    const Levels results = (*held)(arrayOf(inputs));
    if (results.size() != std::ssize(outputs))
      throw Error("the task's function gave the wrong number of outputs");
    std::copy_n(results.data(), outputs.size(), outputs.begin());
  };
  return {.function = std::make_shared<ArrayFunction>(ArrayFunction{sensorArrays, actuatorArrays, call})};
}

}  // namespace

void bindArrayTasks(py::module_& core) { core.def("array_function_task", arrayFunctionTask); }

}  // namespace neurula::python
