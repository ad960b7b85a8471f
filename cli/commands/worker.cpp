#include "toolchain/search/worker.hpp"

#include "cli/commands/common.hpp"

namespace neurula::cli {
namespace {

class Work {
 public:
  void declare(Flags flags) {
    constexpr uint64_t kYear = uint64_t{366} * 24 * 3600;
    declareQueue(flags, "The Redis server, as redis://HOST:PORT", queue_);
    flags.number("--idle-exit", "End after this many seconds with no job (default: never)", 1, kYear,
                 [this](uint64_t seconds) { request_.idleLimit = std::chrono::seconds(seconds); });
    declareThreads(flags, request_.threads);
    declareBatchEngine(flags, request_.engine);
  }

  Exit perform() {
    if (!queue_) throw Error("a worker needs `--queue`", "give the URL that `evolve` was given");
    request_.queue = *queue_;
    const WorkerResult result = runWorker(request_, catchInterruptions(), [](const std::string& sentence) {
      fmt::print(stderr, "{}\n", sentence);
    });
    fmt::print(stderr, "Lived {}.\n", counted(result.lives, "life", "lives"));
    if (result.acceleratorUse) fmt::print(stderr, "{}", describe(*result.acceleratorUse, result.lives));
    return Exit::Success;
  }

 private:
  std::optional<evolve::QueueAddress> queue_;
  WorkerRequest request_;
};

}  // namespace

void declareWorker(Flags program) {
  addCommand<Work>(program, "worker", "Live lives for searches that run elsewhere");
}

}  // namespace neurula::cli
