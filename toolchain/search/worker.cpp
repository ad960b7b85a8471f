#include "toolchain/search/worker.hpp"

#include <sys/utsname.h>
#include <unistd.h>

#include "support/text.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula {

WorkerResult runWorker(const WorkerRequest& request, const std::atomic<bool>& stop,
                       const evolve::Notifier& notify) {
  const std::unique_ptr<Engine> engine = makeEngine(request.engine);
  const auto makeSearch = [&](const evolve::StoredSettings& stored) {
    return SearchPlan::forStoredRun(stored).makeSearch(*engine);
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
