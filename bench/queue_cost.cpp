// Prints what one job costs a coordinator and its Redis server, and what the job's epoch costs a worker. So
// that the rest does not drown in the lives, the worker answers every job with one real epoch's result.
#include <ctime>
#include <thread>

#include "evolve/coordinator.hpp"
#include "evolve/queue/queue_executor.hpp"
#include "evolve/queue/queue_worker.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula::evolve {
namespace {

std::atomic<bool> never = false;

/// A search whose every epoch gives one result at once, so that only the queue takes time.
class InstantSearch final : public Search, public Worker {
 public:
  InstantSearch(const Search& real, const EpochResult& result)
      : Search(real), real_(real), worker_(real.makeWorker()), result_(result) {}

  Pace pace() const override { return {result_.lives, result_.lives, 0}; }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<InstantSearch>(real_, result_);
  }
  std::string print(const Bytes& genotype) const override { return real_.print(genotype); }
  std::string describe(uint32_t changes) const override { return real_.describe(changes); }

  EpochResult runEpoch(const EpochJob& /*job*/, const std::atomic<bool>& /*stop*/) override {
    return result_;
  }
  void validate(const EpochResult& result) override { worker_->validate(result); }
  void live(const Bytes& genotype, size_t scenario, std::span<LifeRequest> batch,
            const std::atomic<bool>& stop) override {
    worker_->live(genotype, scenario, batch, stop);
  }

 private:
  const Search& real_;
  std::unique_ptr<Worker> worker_;
  const EpochResult& result_;
};

double threadSeconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

double serverSeconds(const QueueAddress& address) {
  const std::string info(Redis(address).call({"INFO", "cpu"}).text());
  const auto field = [&](std::string_view name) {
    return std::stod(info.substr(info.find(name) + name.size()));
  };
  return field("used_cpu_sys:") + field("used_cpu_user:");
}

void printCosts(const QueueAddress& address, const EvolveRequest& request) {
  constexpr uint32_t kEpochs = 6;
  constexpr uint32_t kIslands = 256;
  constexpr uint32_t kJobs = 40 * kIslands;
  const auto engine = makeEngine(EngineKind::Auto);
  const auto real = SearchPlan::forNewRun(request).makeSearch(*engine);
  const auto worker = real->makeWorker();
  const uint64_t quota = real->pace().longestEpoch;
  EpochResult result;
  uint64_t lives = 0;
  const double start = threadSeconds();
  for (uint32_t epoch = 0; epoch < kEpochs; ++epoch, lives += result.lives)
    result = worker->runEpoch({0, epoch, quota, quota, result.state}, never);
  const double epochSeconds =
      (threadSeconds() - start) * static_cast<double>(quota) / static_cast<double>(lives);
  result.nominates = false;

  const Notifier ignore = [](const std::string& /*sentence*/) {};
  const auto makeInstant = [&](const StoredSettings& /*settings*/) {
    return std::make_unique<InstantSearch>(*real, result);
  };
  std::atomic<bool> isOver = false;
  const std::jthread workers([&] { serve({address, "instant", 2, {}, makeInstant, ignore}, isOver); });
  const InstantSearch instant(*real, result);
  QueueExecutor executor(instant, {address, "bench", {}, ignore});
  const double coordinatorBefore = threadSeconds();
  const double serverBefore = serverSeconds(address);
  const auto onRound = [&](const RoundReport& report) { isOver = report.state.rounds * kIslands == kJobs; };
  coordinate(instant, executor, {}, {kIslands, ~uint64_t{0} / 2, isOver, onRound});
  const double coordinator = (threadSeconds() - coordinatorBefore) / kJobs;
  const double server = (serverSeconds(address) - serverBefore) / kJobs;

  // Checkpoints and spot checks may take this much of a coordinator's time.
  constexpr double kSpare = 0.09;
  fmt::print("| `{}` | {} | {:.0f} ms | {} kB | {:.0f} µs | {:.0f} µs | {} |\n", request.world.task->name,
             withCommas(quota), 1e3 * epochSeconds, result.state.size() / 1000, 1e6 * coordinator,
             1e6 * server,
             withCommas(static_cast<uint64_t>(epochSeconds / std::max(coordinator / (1 - kSpare), server))));
}

}  // namespace
}  // namespace neurula::evolve

/// Takes a queue's URL, a task and any settings.
int main(int argc, char** argv) {
  if (argc < 3) return 2;
  neurula::EvolveRequest request;
  request.world.task = {.name = argv[2]};
  for (const char* setting : std::span(argv + 3, argv + argc))
    request.world.settings.push_back(neurula::Assignment::parse(setting));
  neurula::evolve::printCosts(neurula::evolve::QueueAddress::parse(argv[1]), request);
}
