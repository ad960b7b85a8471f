#include "toolchain/worker.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "toolchain/run_settings.hpp"

namespace neurula {

WorkerResult runWorker(const WorkerRequest& request, const std::atomic<bool>& stop,
                       const evolve::Notifier& notify) {
  const std::unique_ptr<Engine> engine = makeEngine(request.engine);
  const auto makeSearch = [&](const evolve::SearchSettings& stored) {
    const std::unique_ptr<RunSettings> settings = RunSettings::from(stored, {});
    settings->validate();
    return settings->makeSearch(*engine);
  };
  const uint64_t lives =
      evolve::serve({request.queue, printable(fmt::format("{}:{}", hostName(), getpid())),
                     breedingThreads(request.threads, *engine), request.idleLimit, makeSearch, notify},
                    stop);
  return {lives, engine->acceleratorUse()};
}

std::string hostName() {
  utsname system{};
  uname(&system);
  return system.nodename;
}

}  // namespace neurula
