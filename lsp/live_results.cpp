#include "lsp/live_results.hpp"

#include "support/text.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::lsp {
namespace {

constexpr uint64_t kMaxSteps = 5000;
constexpr auto kMaxTime = std::chrono::seconds(1);

/// Where there was no life, the headline says why.
LifeDescription liveBriefly(const Analysis& analysis, const std::atomic<bool>& interrupted) {
  if (!analysis.world) return {"no life: the world has an error"};
  const ir::Genome& genome = analysis.module.genome;
  const Model& model = modelOf(genome.model());
  if (!model.isQuickToDescribe(genome, *analysis.world)) return {"no life: too large to try while you type"};

  const auto deadline = std::chrono::steady_clock::now() + kMaxTime;
  const auto goesOn = [&](uint64_t steps) {
    return steps < kMaxSteps && !interrupted && std::chrono::steady_clock::now() < deadline;
  };
  try {
    return model.describeLife(genome, *analysis.world, 0, *makeEngine(EngineKind::Interpreter), goesOn);
  } catch (const std::exception&) {
    return {"no life: the organism grows too large"};
  }
}

Json hintsFrom(const Analysis& analysis, const LifeDescription& life, Span range) {
  Json hints = Json::array();
  for (size_t index = 0; index < life.genes.size(); ++index) {
    const auto& [file, syntax, damaged] = analysis.module.genes[index];
    if (file != &analysis.file() || damaged || syntax->span.end < range.begin || syntax->span.end > range.end)
      continue;
    const LifeDescription::Gene& record = life.genes[index];
    uint64_t cells = 0;
    for (const auto& [type, count] : record.cellsByType) cells += count;
    hints.push_back({{"position", analysis.positions.position(syntax->span.end)},
                     {"paddingLeft", true},
                     {"label", cells == 0 ? "never fired"
                                          : fmt::format("fired in {} from step {}", counted(cells, "cell"),
                                                        record.firstStep)}});
  }
  return hints;
}

Json lensesFrom(const Analysis& analysis, const LifeDescription& life) {
  const bool isPartial = hasErrors(analysis.module.diagnostics) && !life.genes.empty();
  const std::string title = life.headline + (isPartial ? ", without what has errors" : "");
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
  LifeDescription life;
  std::unique_lock lock(mutex_);
  while (true) {
    asked_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    interrupted_ = false;
    const Request request = waiting_.front();
    lock.unlock();
    if (request.analysis != lived) {
      life = liveBriefly(*request.analysis, interrupted_);
      lived = interrupted_ ? nullptr : request.analysis;
    }
    Json result = request.kind == Kind::Hints ? hintsFrom(*request.analysis, life, request.range)
                                              : lensesFrom(*request.analysis, life);
    lock.lock();
    if (interrupted_) continue;  // It has had its answer.
    waiting_.pop_front();
    transport_.respond(request.id, std::move(result));
  }
}

}  // namespace neurula::lsp
