#include "python/core/bindings.hpp"

PYBIND11_MODULE(_core, core) {
  using namespace neurula::python;
  core.attr("version") = NEURULA_VERSION;

  static const py::handle error = py::exception<neurula::Error>(core, "Error").release();
  error.attr("__module__") = "neurula";
  error.doc() = "Wrong usage, or an input that cannot be used.";
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      std::rethrow_exception(std::move(thrown));
    } catch (const neurula::Error& failure) {
      std::string_view text = failure.what();
      if (constexpr std::string_view kHeading = "error: "; text.starts_with(kHeading))
        text.remove_prefix(kHeading.size());
      PyErr_SetString(error.ptr(), std::string(text.substr(0, text.size() - 1)).c_str());
    }
  });

  arrayOf({});  // pybind11 imports NumPy with its first array, and two threads that do so at once deadlock.
  bindInterruptions();
  bindGenomes(core);
  bindData(core);
  bindWorlds(core);
  bindArrayTasks(core);
  bindLives(core);
  bindScores(core);
  bindSpaces(core);
  bindEnvironments(core);
  bindSearches(core);
  bindAskAndTell(core);
}
