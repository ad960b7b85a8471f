#include "evolve/lattice/archive.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "compiler/ir/usage.hpp"
#include "evolve/variation/editable_genome.hpp"

namespace neurula::evolve {
namespace {

/// Errors closer than this count as the same behaviour.
constexpr float kGrain = 1.0F / 64;
/// From this standard deviation of the overall error on, a task counts as noisy.
constexpr double kNoisy = 0.12;

}  // namespace

ir::Genome withoutDeadCode(const ir::Genome& genome) {
  const ir::Facts facts(genome);
  const ir::Usage usage(genome, facts, ir::Observed::Behaviour);
  EditableGenome editable;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    if (facts.expressedIn(index) == 0) continue;
    // `DFN` and `EXT` stay even where no cell reads them yet, since one later mutation can put them to use.
    std::erase_if(editable.genes.emplace_back(genome[index]).commands, [&](ir::Item command) {
      return command.op != ir::Op::Dfn && command.op != ir::Op::Ext && !usage.matters(command);
    });
  }
  return editable.toGenome();
}

PopulationArchive::PopulationArchive(std::vector<Individual>& members, const Noise& noise,
                                     const LatticeSettings& settings, const Goal& goal, Random& random)
    : members_(members), noise_(noise), settings_(settings), goal_(goal), random_(random) {
  refresh();
}

void PopulationArchive::refresh() {
  objectives_.clear();
  for (const Individual& member : members_) objectives_.push_back(&member.errors);
  if (!goal_.isOpenEnded() || empty()) return;

  // The scale of returns is a multiple of the gap from the best member to the median one. The median, since
  // a few returns may be far worse than all the others.
  constexpr float kGapsInScale = 8;
  std::vector<float> errors;
  for (const Individual& member : members_) errors.push_back(member.errors.overall);
  std::ranges::sort(errors);
  scale_ = kGapsInScale *
           std::max(errors[errors.size() / 2] - errors.front(), static_cast<float>(noise_.ofError() / 4));
}

const Individual& PopulationArchive::select() {
  return members_[selection_.select(objectives_, tolerances(settings_.tolerance), random_)];
}

const Individual& PopulationArchive::best() const {
  return *std::ranges::max_element(members_, {}, [&](const Individual& each) { return merit(each); });
}

// Where there are targets, each life has many cases, and a genome that seems right lives again anyway.
bool PopulationArchive::isNoisy() const { return goal_.isEpisodic && noise_.ofError() > kNoisy * scale_; }

double PopulationArchive::doubt(const Individual& individual) const {
  return isNoisy() ? noise_.ofError() / std::sqrt(individual.lives) : 0;
}

// An open-ended episode passes by luck as often as not, and its return already says how near the goal it is.
double PopulationArchive::merit(const Individual& individual) const {
  constexpr double kWorthOfPass = 1000;  // More than any error, even at the least tolerance.
  return (goal_.isOpenEnded() ? 0 : kWorthOfPass * individual.passes) - individual.errors.overall -
         doubt(individual);
}

double PopulationArchive::leastGain() const { return kGrain / 4 * scale_; }

bool PopulationArchive::behaveAlike(const Individual& a, const Individual& b) const {
  if (a.passes != b.passes) return false;
  for (size_t index = 0; index < a.errors.size(); ++index)
    if (std::fabs(a.errors[index] - b.errors[index]) > a.errors.toleranceAt(index, tolerances(kGrain)))
      return false;
  return true;
}

// Whether it is clearly better than every member in some objective.
bool PopulationArchive::leadsSomewhere(const Individual& newcomer) const {
  return std::ranges::any_of(std::views::iota(size_t{0}, newcomer.errors.size()), [&](size_t index) {
    const float bound =
        newcomer.errors[index] + newcomer.errors.toleranceAt(index, tolerances(settings_.tolerance));
    return std::ranges::all_of(members_,
                               [&](const Individual& member) { return member.errors[index] > bound; });
  });
}

void PopulationArchive::admit(Individual newcomer) {
  constexpr double kChanceOfBulkier = 0.03;
  constexpr int kRivals = 3;
  auto place =
      std::ranges::find_if(members_, [&](const Individual& member) { return behaveAlike(member, newcomer); });
  if (place != members_.end()) {
    const double gain = merit(newcomer) - merit(*place);
    if (gain < 0 ||
        (gain <= leastGain() && newcomer.bulk() > place->bulk() && !random_.chance(kChanceOfBulkier)))
      return;
  } else if (members_.size() < settings_.population) {
    place = members_.emplace(place);
  } else {
    const auto draw = [&] { return members_.begin() + random_.below(members_.size()); };
    place = draw();
    for (int rival = 0; rival < kRivals; ++rival)
      place = std::min(place, draw(), [&](auto a, auto b) { return merit(*a) < merit(*b); });
    if (merit(*place) > merit(newcomer) && !leadsSomewhere(newcomer)) return;
  }
  if (settings_.pruneDead) newcomer.genome = withoutDeadCode(newcomer.genome);
  *place = std::move(newcomer);
  refresh();
}

const Individual* PopulationArchive::record(const ir::Genome& genome, const Assessment& life, Noise& noise) {
  const auto member = std::ranges::find(members_, genome, &Individual::genome);
  if (member == members_.end()) return nullptr;
  if (life.isAbandoned) {
    members_.erase(member);
  } else {
    member->record(life, noise);
  }
  refresh();
  return life.isAbandoned ? nullptr : &*member;
}

}  // namespace neurula::evolve
