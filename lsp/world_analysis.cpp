#include "lsp/world_analysis.hpp"

#include <algorithm>
#include <functional>

#include "compiler/check/formula.hpp"
#include "lsp/world_features.hpp"
#include "runtime/lattice_life/claim_judge.hpp"
#include "support/text.hpp"
#include "toolchain/load/claim_names.hpp"
#include "toolchain/models/models.hpp"

namespace neurula::lsp {
namespace {

/// Whether the first key of a text, other than `version`, is one of a world's, or the start of one.
bool startsAsWorld(std::string_view text) {
  for (const auto line : std::views::split(text, '\n')) {
    std::string_view rest(line.begin(), line.end());
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(" \t\r[\uFEFF")));
    const std::string_view word(rest.begin(), std::ranges::find_if_not(rest, continuesName));
    if (word.empty() || word == "version") continue;
    const bool isBeingTyped = rest.find_first_of("=].") == std::string_view::npos;
    return std::ranges::any_of(keysAt({}), [&](const WorldKey& key) {
      return isBeingTyped ? key.name.starts_with(word) : key.name == word;
    });
  }
  return true;
}

/// Finds what the commands would refuse in a world. They stop at the first error, and this goes on where it
/// can.
class WorldChecker {
 public:
  WorldChecker(WorldAnalysis& analysis, const Module* genome) : analysis_(analysis), genome_(genome) {}

  void check() {
    attempt([&] {
      WorldFile file = parseWorldFile(analysis_.source, Path(analysis_.source->name()).parent_path());
      if (genome_ != nullptr) {
        file = withNamesOf(*genome_, std::move(file));
        checkAgainstGenome(file);
      }
      if (file.defaultScenario().empty()) checkSetup(file.base);
      for (const Scenario& scenario : file.scenarios) checkSetup(file.setupFor(scenario));
    });
  }

 private:
  /// An error in a table that stands in the document is shown at its line, and one in another file at the
  /// top.
  void attempt(const std::function<void()>& work) {
    try {
      work();
    } catch (const Error& error) {
      const Source& source = *analysis_.source;
      std::string message =
          error.hint().empty() ? error.message() : fmt::format("{}\n{}", error.message(), error.hint());
      Span span;
      if (const std::optional<Error::Place>& place = error.place(); place && place->file == source.name()) {
        span = {source.offsetOf(place->begin), source.offsetOf(place->end)};
      } else if (place) {
        message = fmt::format("{}:{}: {}", Path(place->file).filename().string(), place->begin.line, message);
      }
      const auto isSame = [&](const WorldAnalysis::Finding& other) {
        return other.span == span && other.message == message;
      };
      if (std::ranges::none_of(analysis_.findings, isSame))
        analysis_.findings.push_back({span, std::move(message), true});
    }
  }

  void checkAgainstGenome(const WorldFile& file) {
    if (hasErrors(genome_->diagnostics)) return;  // It may lack genes.
    for (auto& [origin, message] : findUnmadeTypes(file, genome_->genome))
      analysis_.findings.push_back({origin.span, std::move(message), false});
    for (const Expectation& expectation : file.expectations)
      for (const auto& need : expectation.needs)
        attempt([&] { findGene(*genome_, need.first, need.second); });
  }

  void checkSetup(const Setup& setup) {
    constexpr size_t kMostBytesOfRows = size_t{1} << 20;  // More would take too long at each keystroke.
    if (setup.task && setup.task->csv && setup.task->csv->text().size() > kMostBytesOfRows) return;
    attempt([&] {
      const std::shared_ptr<const World> world =
          genome_ == nullptr ? modelFor(setup).resolve(setup, {})
                             : resolveWorld(setup, genome_->genome.model(), namedPeriphery(genome_->genome));
      const auto* lattice = dynamic_cast<const LatticeWorld*>(world.get());
      // With no genome, no task and no sensors, it is not known which cells there are.
      if (lattice == nullptr || !setup.expectations ||
          (genome_ == nullptr && !setup.task && !setup.actuators))
        return;
      for (const Expectation& expectation : *setup.expectations)
        for (const Claim& claim : expectation.claims)
          attempt([&] { const ClaimJudge judge(std::array{&claim}, *lattice); });
    });
  }

  WorldAnalysis& analysis_;
  const Module* genome_;
};

}  // namespace

bool WorldAnalysis::isFor(const Source& source) {
  return equalsIgnoringCase(Path(source.name()).extension().string(), ".toml");
}

Path WorldAnalysis::genomeBeside(const Source& source) {
  return Path(source.name()).replace_extension(".genome");
}

WorldAnalysis::WorldAnalysis(SourcePtr itsSource, const FileProvider& files)
    : source(std::move(itsSource)), positions(source) {
  const std::optional<std::string> path = files.find(source->name(), genomeBeside(*source).string());
  isWorld = path || startsAsWorld(source->text());
  if (!isWorld) return;
  std::optional<Module> genome;
  try {
    if (path) genome = check(files.read(*path), &files);
  } catch (const Error& error) {
    findings.push_back({{}, fmt::format("its genome cannot be used: {}", error.message()), false});
  }
  WorldChecker(*this, genome ? &*genome : nullptr).check();
}

}  // namespace neurula::lsp
