#include "evolve/embryo/embryo_search.hpp"

#include <mutex>

#include "evolve/embryo/island.hpp"
#include "evolve/serialization.hpp"

namespace neurula::evolve {
namespace {

class EmbryoWorker final : public Worker {
 public:
  explicit EmbryoWorker(EmbryoEvaluator evaluator) : evaluator_(std::move(evaluator)) {}

  EpochResult runEpoch(const EpochJob& job, const std::atomic<bool>& stop) override {
    return runEmbryoEpoch(job, evaluator_, stop);
  }

  void validate(const EpochResult& result) override { validateEmbryoEpoch(result, evaluator_); }

  void live(const Bytes& genotype, size_t scenario, std::span<LifeRequest> batch,
            const std::atomic<bool>& stop) override {
    const auto alleles = unpack<Alleles>(genotype);
    embryo::Simulator& simulator = *evaluator_.simulators[scenario];
    std::vector<uint64_t> seeds(batch.size());
    std::ranges::transform(batch, seeds.begin(), &LifeRequest::seed);
    simulator.finish(evaluator_.encoding.develop(alleles, simulator, seeds), batch, &stop);
  }

 private:
  EmbryoEvaluator evaluator_;
};

class EmbryoSearch final : public Search {
 public:
  EmbryoSearch(std::shared_ptr<const Problem> shared, const Engine& engine, bool isDirect,
               LearnerFactory makeLearner)
      : Search(std::move(shared)),
        settings_(settingsFrom(isDirect ? EmbryoSettings::directTable() : EmbryoSettings::paperTable(),
                               problem().settings)),
        encoding_(isDirect ? makeDirectEncoding(settings_)
                           : makeOperons(settings_, problem().criteria.periphery(), firstAncestor(), engine)),
        makeLearner_(std::move(makeLearner)) {
    if (isDirect && firstAncestor()) throw Error("the method `direct` has no genes, so it takes no `--from`");
    if (problem().ancestors.size() > 1) throw Error("a search for embryos can start from only one genome");
  }

  Pace pace() const override { return {settings_.migrateEvery, settings_.migrateEvery, 0}; }
  bool stopsWhenSolved() const override { return settings_.stopWhenSolved; }
  std::unique_ptr<Worker> makeWorker() const override {
    return std::make_unique<EmbryoWorker>(makeEvaluator());
  }
  std::string describe(uint32_t changes) const override { return describeEmbryoChanges(changes); }

  /// Printing grows the genome hundreds of times, and a run asks for the same text again and again.
  std::string print(const Bytes& genotype) const override {
    const std::scoped_lock lock(mutex_);
    if (genotype != printed_.first)
      printed_ = {genotype, encoding_->print(unpack<Alleles>(genotype), makeEvaluator().simulators)};
    return printed_.second;
  }

 private:
  std::optional<ir::Genome> firstAncestor() const {
    return problem().ancestors.empty() ? std::nullopt : std::optional(problem().ancestors.front());
  }

  EmbryoEvaluator makeEvaluator() const { return {problem(), settings_, *encoding_, makeLearner_}; }

  EmbryoSettings settings_;
  std::unique_ptr<const Encoding> encoding_;
  LearnerFactory makeLearner_;
  mutable std::mutex mutex_;
  mutable std::pair<Bytes, std::string> printed_;
};

template <bool isDirect>
std::unique_ptr<Search> makeSearch(std::shared_ptr<const Problem> problem, const Engine& engine) {
  return makeEmbryoSearch(std::move(problem), engine, isDirect);
}

constexpr auto kMethods = std::to_array<Method>({
    {"paper", 4, 50'000, settle<EmbryoSettings::paperTable>, makeSearch<false>, embryoGenotypes},
    {"direct", 4, 50'000, settle<EmbryoSettings::directTable>, makeSearch<true>, embryoGenotypes},
});

}  // namespace

std::span<const Method> embryoMethods() { return kMethods; }

std::unique_ptr<Search> makeEmbryoSearch(std::shared_ptr<const Problem> problem, const Engine& engine,
                                         bool isDirect, LearnerFactory makeLearner) {
  return std::make_unique<EmbryoSearch>(std::move(problem), engine, isDirect, std::move(makeLearner));
}

}  // namespace neurula::evolve
