#include <future>
#include <thread>

#include "python/core/bindings.hpp"

namespace neurula::python {
namespace {

constexpr std::chrono::milliseconds kPause(20);

// The GIL guards these.
int callsUnderWay = 0;

std::optional<std::thread::id> exitingThread;

bool isLeftBehind() { return exitingThread && exitingThread != std::this_thread::get_id(); }

/// Python ends a daemon thread where it next wants the GIL, which C++ does not survive.
void endDaemonsCalls() {
  exitingThread = std::this_thread::get_id();
  while (callsUnderWay > 0) {
    const py::gil_scoped_release release;
    std::this_thread::sleep_for(kPause);
  }
}

}  // namespace

void interruptibly(const std::function<void(std::atomic<bool>& stop)>& work) {
  std::atomic<bool> stop = false;
  std::optional<py::error_already_set> interruption;
  const auto isToStop = [&] {
    if (isLeftBehind()) PyErr_SetNone(PyExc_SystemExit);
    return isLeftBehind() || PyErr_CheckSignals() != 0;
  };
  if (isToStop()) throw py::error_already_set();

  std::future<void> result = std::async(std::launch::async, work, std::ref(stop));
  const auto isDone = [&] {
    const py::gil_scoped_release release;
    return result.wait_for(kPause) == std::future_status::ready;
  };
  ++callsUnderWay;
  while (!isDone()) {
    if (interruption || !isToStop()) continue;
    interruption.emplace();
    stop = true;
  }
  --callsUnderWay;
  if (!interruption) return result.get();

  throw py::error_already_set(*interruption);
}

void bindInterruptions() {
  py::module_::import("atexit").attr("register")(py::cpp_function(endDaemonsCalls));
}

}  // namespace neurula::python
