// The target for what comes through a queue. The first byte chooses the search and the kind of message.
#include <gtest/gtest.h>

#include "evolve/queue/protocol.hpp"
#include "tests/fuzz/targets.hpp"
#include "toolchain/search/plan.hpp"

namespace neurula::testing {
namespace {

using namespace evolve;

enum Kind : uint8_t { kReport, kJob, kSettings, kKinds };
constexpr size_t kSearches = 3;
constexpr uint64_t kQuota = 4;
const std::atomic<bool> never = false;

struct Fixture {
  Fixture(const char* task, const char* method, std::vector<Assignment> changes)
      : plan(SearchPlan::forNewRun(
            {.world = {.settings = std::move(changes), .task = TaskSource{.name = task}},
             .method = method})) {}

  std::unique_ptr<Engine> engine = makeEngine(EngineKind::Interpreter);
  SearchPlan plan;
  std::unique_ptr<Search> search = plan.makeSearch(*engine);
  std::unique_ptr<Worker> worker = search->makeWorker();
};

Fixture& fixtureOf(size_t index) {
  static std::array<Fixture, kSearches> fixtures{
      Fixture("or", "lexicase", {{"population", "3"}}),
      Fixture("or", "paper", {{"population", "3"}, {"random_genes", "2"}}),
      Fixture("what-where", "paper",
              {{"population", "2"}, {"genes", "4"}, {"trials", "1"}, {"epochs", "1"}})};
  return fixtures.at(index);
}

void takeMessage(std::string_view input) {
  if (input.empty()) return;
  const auto choice = static_cast<uint8_t>(input.front());
  Worker& worker = *fixtureOf(choice / kKinds % kSearches).worker;
  input.remove_prefix(1);
  if (choice % kKinds == kSettings) {
    const auto settings = SearchPlan::forStoredRun(fromMessage<StoredSettings>(input), {});
    EXPECT_GT(settings.islands(), 0);
  } else if (choice % kKinds == kJob) {
    auto job = fromMessage<EpochJob>(input);
    job.quota = job.limit = job.quota % (kQuota + 1);
    EXPECT_LE(worker.runEpoch(job, never).lives, job.limit);
  } else if (const auto report = fromMessage<WorkerMessage>(input);
             report.result && isPlausible(*report.result, {.limit = 100}, worker)) {
    // Whatever a coordinator accepts goes to a worker next, which must not be blamed for it.
    EpochJob job{0, 1, kQuota, kQuota, report.result->state};
    if (!report.result->emigrant.empty()) job.migrants = {report.result->emigrant};
    EXPECT_NO_THROW(worker.validate(worker.runEpoch(job, never)));
  }
}

std::vector<std::string> messageSeeds() {
  std::vector<std::string> seeds;
  for (size_t index = 0; index < kSearches; ++index) {
    const Fixture& fixture = fixtureOf(index);
    const EpochResult result = fixture.worker->runEpoch({0, 0, kQuota, kQuota}, never);
    const std::array<Bytes, kKinds> messages{toMessage(WorkerMessage{"a", 1, 1, result}),
                                             toMessage(EpochJob{0, 1, kQuota, kQuota, result.state, {}}),
                                             toMessage(fixture.plan.toStore())};
    for (size_t kind = 0; kind < kKinds; ++kind)
      seeds.push_back(static_cast<char>(index * kKinds + kind) + messages.at(kind));
  }
  return seeds;
}

}  // namespace

const FuzzTarget kMessageTarget{"message", takeMessage, messageSeeds};

}  // namespace neurula::testing
