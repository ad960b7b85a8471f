#include "lsp/live_results.hpp"

#include "report/embryo_report.hpp"
#include "toolchain/census.hpp"
#include "toolchain/engines.hpp"

namespace neurula::lsp {
namespace {

constexpr uint64_t kMostSteps = 5000;
constexpr auto kMostTime = std::chrono::seconds(1);
/// Items times sites, which bounds the time and the memory of one step.
constexpr uint64_t kMostWorkInStep = 50'000'000;

/// Patterns times epochs times the cells that can learn.
constexpr uint64_t kMostTraining = 5'000'000;
constexpr const char* kTooLarge = "no life: too large to try while you type";

struct Findings {
  std::string summary;  ///< Or why there was no life.
  std::vector<GeneActivity::Record> genes;
};

std::string summarise(const Census& census) {
  const Outcome& outcome = census.outcome;
  return fmt::format("{}, {} and {} after {}{}",
                     outcome.scoredSteps == 0 ? "no fitness (no step is scored)"
                                              : fmt::format("fitness {:.4f}", outcome.fitness),
                     counted(outcome.neurons, "neuron"), counted(outcome.synapses, "synapse"),
                     counted(outcome.steps, "step"), census.cutShort ? " of a longer life" : "");
}

Findings growEmbryo(const Analysis& analysis) {
  const embryo::World& world = *analysis.embryo;
  const uint64_t cells = world.inputs() + world.outputs() + embryo::Embryo::kMostHidden;
  if (world.patterns.size() * world.settings.epochs * cells > kMostTraining ||
      analysis.module.genome.items().size() * cells * world.settings.growthSteps > kMostWorkInStep)
    return {kTooLarge};
  const embryo::Inspection life(analysis.module.genome, analysis.embryo, 0,
                                *makeEngine(EngineKind::Interpreter));
  Findings findings{
      fmt::format("{}; {}", neurula::summarise(life.outcome, world), describe(life.outcome.modularity))};
  for (const embryo::Inspection::Gene& gene : life.genes)
    findings.genes.push_back({.cells = gene.cells(), .firstStep = gene.firstStep});
  return findings;
}

Findings liveBriefly(const Analysis& analysis, const std::atomic<bool>& interrupted) {
  if (analysis.embryo) return growEmbryo(analysis);
  if (!analysis.world) return {"no life: the world has an error"};
  const Size size = analysis.world->tissue.size;
  if (uint64_t{size.width} * size.height * (analysis.module.genome.items().size() + 100) > kMostWorkInStep)
    return {kTooLarge};
  const auto deadline = std::chrono::steady_clock::now() + kMostTime;
  const auto goesOn = [&](uint64_t steps) {
    return steps < kMostSteps && !interrupted && std::chrono::steady_clock::now() < deadline;
  };
  try {
    Census census = takeCensus(analysis.module.genome, analysis.world, 0, goesOn);
    return {summarise(census), std::move(census.genes)};
  } catch (const std::exception&) {
    return {"no life: the organism grows too large"};
  }
}

Json hintsFrom(const Analysis& analysis, const Findings& findings, Span range) {
  Json hints = Json::array();
  for (size_t index = 0; index < findings.genes.size(); ++index) {
    const auto& [file, syntax, damaged] = analysis.module.genes[index];
    if (file != &analysis.file() || damaged || syntax->span.end < range.begin || syntax->span.end > range.end)
      continue;
    const GeneActivity::Record& record = findings.genes[index];
    hints.push_back(
        {{"position", analysis.positions.position(syntax->span.end)},
         {"paddingLeft", true},
         {"label", record.cells == 0 ? "never fired"
                                     : fmt::format("fired in {} from step {}", counted(record.cells, "cell"),
                                                   record.firstStep)}});
  }
  return hints;
}

Json lensesFrom(const Analysis& analysis, const Findings& findings) {
  const bool isPartial = hasErrors(analysis.module.diagnostics) && !findings.genes.empty();
  const std::string title = findings.summary + (isPartial ? ", without what has errors" : "");
  return Json::array(
      {{{"range", analysis.positions.range({})}, {"command", {{"title", title}, {"command", ""}}}}});
}

}  // namespace

LiveResults::~LiveResults() {
  cancelAll();
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
  }
  asked_.notify_one();
  thread_.join();
}

void LiveResults::ask(Json id, Kind kind, std::shared_ptr<const Analysis> analysis, Span range) {
  const std::scoped_lock lock(mutex_);
  waiting_.push_back({std::move(id), kind, std::move(analysis), range});
  asked_.notify_one();
}

template <class Test>
void LiveResults::abandon(ResponseError::Code code, Test test) {
  const std::scoped_lock lock(mutex_);
  if (!waiting_.empty() && test(waiting_.front())) interrupted_ = true;
  std::erase_if(waiting_, [&](const Request& request) {
    if (test(request)) transport_.fail(request.id, {code, "the result is no longer needed"});
    return test(request);
  });
}

void LiveResults::cancel(const Json& id) {
  abandon(ResponseError::Code::RequestCancelled, [&](const Request& request) { return request.id == id; });
}

void LiveResults::forget(const std::string& uri) {
  abandon(ResponseError::Code::ContentModified,
          [&](const Request& request) { return request.analysis->uri == uri; });
}

void LiveResults::cancelAll() {
  // `RequestCancelled` is only for what the client has cancelled.
  abandon(ResponseError::Code::RequestFailed, [](const Request& /*request*/) { return true; });
}

void LiveResults::serve() {
  std::shared_ptr<const Analysis> lived;
  Findings findings;
  std::unique_lock lock(mutex_);
  while (true) {
    asked_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    interrupted_ = false;
    const Request request = waiting_.front();
    lock.unlock();
    if (request.analysis != lived) {
      findings = liveBriefly(*request.analysis, interrupted_);
      lived = interrupted_ ? nullptr : request.analysis;
    }
    Json result = request.kind == Kind::Hints ? hintsFrom(*request.analysis, findings, request.range)
                                              : lensesFrom(*request.analysis, findings);
    lock.lock();
    if (interrupted_) continue;  // It has had its answer.
    waiting_.pop_front();
    transport_.respond(request.id, std::move(result));
  }
}

}  // namespace neurula::lsp
