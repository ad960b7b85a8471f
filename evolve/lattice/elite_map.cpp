#include "evolve/lattice/elite_map.hpp"

#include <algorithm>
#include <cmath>

namespace neurula::evolve {

void Elite::record(const Assessment& life, const Measures& measures, Noise& noise) {
  individual.record(life, noise);
  passed += life.surplus >= 0 ? 1 : 0;
  means.resize(measures.list.size());
  for (size_t index = 0, probe = 0; index < means.size(); ++index) {
    const Reading value = measures.list[index].probe() == nullptr
                              ? Reading(static_cast<float>(individual.genome.size()))
                              : life.readings[probe++];
    Mean& mean = means[index];
    if (value) mean.value += (*value - mean.value) / static_cast<float>(++mean.lives);
  }
}

Reading Elite::reading(size_t measure) const {
  const Mean& mean = means[measure];
  return 2 * mean.lives >= individual.lives ? Reading(mean.value) : std::nullopt;
}

bool Elite::isValid(const Measures& measures, const Evaluator& evaluator) const {
  const auto isSound = [&](const Mean& mean) {
    return std::isfinite(mean.value) && mean.lives <= individual.lives;
  };
  return individual.isValid(evaluator) && passed <= individual.lives &&
         means.size() == measures.list.size() && std::ranges::all_of(means, isSound);
}

EliteMap::Cell EliteMap::cellOf(const Elite& elite) const {
  Cell cell{};
  for (size_t index = 0; index < measures_.list.size(); ++index)
    cell[index] = measures_.list[index].cellOf(elite.reading(index));
  return cell;
}

std::vector<Elite>::iterator EliteMap::placeOf(const Cell& cell) const {
  return std::ranges::lower_bound(elites_, cell, {}, [&](const Elite& each) { return cellOf(each); });
}

const Elite* EliteMap::at(const Cell& cell) const {
  const auto place = placeOf(cell);
  return place != elites_.end() && cellOf(*place) == cell ? &*place : nullptr;
}

double EliteMap::doubt(const Elite& elite) const {
  return noise_.ofError() / std::sqrt(elite.individual.lives);
}

// An open-ended episode passes by luck as often as not, and its return already says how near the goal it is.
double EliteMap::merit(const Elite& elite) const {
  constexpr double kWorthOfGoal = 1000;  // More than any error, even at the least tolerance.
  const bool meetsGoal = elite.individual.isOnCourse() && !goal_.isOpenEnded();
  return (meetsGoal ? kWorthOfGoal : 0) - elite.individual.errors.overall - doubt(elite);
}

std::vector<const Elite*> EliteMap::front() const {
  // Doubt falls with every life, which is no reason to pay more for the same error.
  const auto improvesOn = [&](const Elite& costlier, const Elite& cheaper) {
    const Individual &dear = costlier.individual, &cheap = cheaper.individual;
    return merit(costlier) > merit(cheaper) &&
           (dear.errors.overall < cheap.errors.overall || dear.isOnCourse() != cheap.isOnCourse());
  };
  std::vector<const Elite*> front;
  for (const Elite& elite : elites_)
    if (front.empty() || improvesOn(elite, *front.back())) front.push_back(&elite);
  return front;
}

bool EliteMap::mayWin(const Elite& challenger) const {
  const Elite* holder = at(cellOf(challenger));
  return holder == nullptr || merit(challenger) + doubt(challenger) >= merit(*holder);
}

bool EliteMap::admit(Elite challenger) {
  const Cell cell = cellOf(challenger);
  auto place = placeOf(cell);
  if (place != elites_.end() && cellOf(*place) == cell) {
    Elite& holder = *place;
    // Of two with the same error, neither is the luckier, however many lives each has had.
    const bool isLevel = challenger.individual.errors.overall == holder.individual.errors.overall &&
                         challenger.individual.isOnCourse() == holder.individual.isOnCourse();
    const bool isBetter =
        isLevel ? challenger.individual.bulk() < holder.individual.bulk() : merit(challenger) > merit(holder);
    if (isBetter) holder = std::move(challenger);
    return isBetter;
  }
  if (elites_.size() >= capacity_) {
    const auto worst = std::ranges::min_element(elites_, {}, [&](const Elite& each) { return merit(each); });
    if (merit(*worst) >= merit(challenger)) return false;
    elites_.erase(worst);
    place = placeOf(cell);
  }
  elites_.insert(place, std::move(challenger));
  return true;
}

std::optional<Elite> EliteMap::take(const ir::Genome& genome) {
  const auto place =
      std::ranges::find_if(elites_, [&](const Elite& each) { return each.individual.genome == genome; });
  if (place == elites_.end()) return std::nullopt;
  Elite elite = std::move(*place);
  elites_.erase(place);
  return elite;
}

}  // namespace neurula::evolve
