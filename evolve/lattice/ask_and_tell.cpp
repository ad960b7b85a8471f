#include "evolve/lattice/ask_and_tell.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "evolve/method.hpp"
#include "evolve/serialization.hpp"
#include "support/text.hpp"

namespace neurula::evolve {
namespace {

/// Errors are kept as floats, and this leaves room for their differences and multiples.
constexpr double kLargestToldError = 1e30;

bool isUsableError(double error) { return std::fabs(error) <= kLargestToldError; }

}  // namespace

AskAndTell::AskAndTell(std::shared_ptr<const Problem> problem, const Engine& engine)
    : problem_(std::move(problem)),
      settings_(settingsFrom(LatticeSettings::lexicaseTable(), problem_->settings)),
      evaluator_(problem_->criteria, engine) {}

Random AskAndTell::nextStream() {
  const uint64_t call = state_.calls++;
  return {problem_->seed, Random::Purpose::Search, static_cast<uint32_t>(call >> 32),
          static_cast<uint32_t>(call)};
}

// A lone error is taken as minus an open-ended return, whose scale the archive takes from its members.
PopulationArchive AskAndTell::openArchive(Random& random) {
  goal_.isEpisodic = state_.cases == 1;
  return {state_.population, noise_, settings_, goal_, random};
}

void AskAndTell::restart() {
  state_.population.clear();
  std::ranges::fill(state_.seen, 0);
  state_.founders = 0;
  state_.toldWithoutGain = 0;
  state_.record = std::numeric_limits<double>::lowest();
  ++state_.restarts;
}

std::vector<ir::Genome> AskAndTell::ask(size_t count) {
  const uint64_t patience = patienceAfter(state_.restarts, settings_);
  if (state_.toldWithoutGain >= patience && state_.founders >= problem_->ancestors.size()) restart();
  Random random = nextStream();
  PopulationArchive archive = openArchive(random);
  Reproduction reproduction(
      *problem_, settings_, evaluator_, {state_.seen, state_.founders, state_.operators},
      [&] { return archive.empty() ? nullptr : &archive.select(); }, random);
  state_.asked.clear();
  std::vector<ir::Genome> genomes;
  genomes.reserve(count);
  while (genomes.size() < count) {
    Reproduction::Child child = reproduction.next();
    genomes.push_back(child.offspring.genome);
    state_.asked.push_back({std::move(child.offspring), child.errorOfParent()});
  }
  return genomes;
}

void AskAndTell::requireFitting(std::span<const double> errors, size_t cases) const {
  if (state_.asked.empty()) throw Error("no genomes are waiting for their errors", "call `ask` first");
  if (cases == 0) throw Error("each genome needs at least one error");
  if (errors.size() != state_.asked.size() * cases)
    throw Error(fmt::format("the last `ask` gave {}, and these errors are for {}",
                            counted(state_.asked.size(), "genome"), withCommas(errors.size() / cases)));
  if (state_.cases != 0 && cases != state_.cases)
    throw Error(fmt::format("each genome has had {} so far, and now has {}", counted(state_.cases, "error"),
                            withCommas(cases)));
  if (const auto bad = std::ranges::find_if_not(errors, isUsableError); bad != errors.end())
    throw Error(fmt::format("the genome at index {} has an error of {}",
                            static_cast<size_t>(bad - errors.begin()) / cases, *bad),
                fmt::format("give a genome that failed a large error, of at most {}", kLargestToldError));
}

void AskAndTell::tell(std::span<const double> errors, size_t cases) {
  requireFitting(errors, cases);
  state_.cases = cases;
  Random random = nextStream();
  PopulationArchive archive = openArchive(random);
  for (size_t index = 0; index < state_.asked.size(); ++index)
    admit(std::move(state_.asked[index]), errors.subspan(index * cases, cases), archive);
  state_.asked.clear();
}

void AskAndTell::admit(Asked asked, std::span<const double> errors, PopulationArchive& archive) {
  Individual child{.genome = std::move(asked.offspring.genome), .lives = 1};
  if (errors.size() > 1) child.errors.cases.assign(errors.begin(), errors.end());
  const auto error = static_cast<float>(std::accumulate(errors.begin(), errors.end(), 0.0) /
                                        static_cast<double>(errors.size()));
  child.errors.overall = error;

  ++state_.told;
  ++state_.toldWithoutGain;
  if (!state_.best || error < state_.best->error) state_.best = {child.genome, error};
  if (asked.errorOfParent)
    state_.operators.add(asked.offspring.changes, error < *asked.errorOfParent - archive.leastGain());
  if (archive.merit(child) > state_.record + archive.leastGain()) {
    state_.record = archive.merit(child);
    state_.toldWithoutGain = 0;
  }
  archive.admit(std::move(child));
}

std::vector<ir::Genome> AskAndTell::population() const {
  std::vector<Individual> members = state_.population;
  std::ranges::stable_sort(members, {}, [](const Individual& member) { return member.errors.overall; });
  std::vector<ir::Genome> genomes(members.size());
  std::ranges::transform(members, genomes.begin(), &Individual::genome);
  return genomes;
}

bool AskAndTell::State::isValid(const LatticeSettings& settings, const Criteria& criteria) const {
  const auto fits = [&](const Individual& member) {
    return criteria.admits(member.genome) && member.errors.cases.size() == (cases > 1 ? cases : 0) &&
           std::ranges::all_of(member.errors.cases, isUsableError) && std::isfinite(member.errors.overall) &&
           member.errors.unwired == 0;
  };
  return population.size() <= settings.population && std::ranges::all_of(population, fits) &&
         std::ranges::all_of(asked,
                             [&](const Asked& each) { return criteria.admits(each.offspring.genome); }) &&
         seen.size() == Reproduction::kSeenSlots && operators.isValid();
}

Bytes AskAndTell::save() const { return pack(state_); }

void AskAndTell::restore(std::string_view saved) {
  state_ = unpackValid<State>(saved, settings_, problem_->criteria);
}

}  // namespace neurula::evolve
