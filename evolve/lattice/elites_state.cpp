#include "evolve/lattice/elites_state.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

/// The same genome with the figures of these seeds alone.
Elite measuredAfresh(const Elite& elite, std::span<const uint64_t> seeds, const Measures& measures,
                     Evaluator& evaluator, const std::atomic<bool>& stop) {
  const Evaluator::Compiled compiled = evaluator.compile(elite.individual.genome);
  std::vector<Evaluator::Request> batch;
  for (const uint64_t seed : seeds) batch.push_back({&compiled, seed, kNoNeuronCap, true});
  Elite fresh{{elite.individual.genome}};
  Noise unused;
  for (const Assessment& life : evaluator.assess(batch, stop)) fresh.record(life, measures, unused);
  return fresh;
}

EliteTable::Row rowOfElite(const Elite& elite, const EliteMap::Cell& cell, const Measures& measures) {
  const Individual& individual = elite.individual;
  EliteTable::Row row{.error = individual.errors.overall,
                      .fitness = individual.fitness,
                      .passed = static_cast<double>(elite.passed) / individual.lives,
                      .lives = individual.lives,
                      .genome = ir::print(individual.genome)};
  for (size_t index = 0; index < measures.list.size(); ++index)
    row.places.push_back({measures.list[index].startOf(cell[index]), elite.reading(index)});
  return row;
}

}  // namespace

bool ElitesState::isValid(const LatticeSettings& settings, const Evaluator& evaluator) const {
  const auto isSound = [&](const Elite& each) { return each.isValid(settings.mapped(), evaluator); };
  return elites.size() <= settings.maxElites && std::ranges::all_of(elites, isSound) && noise.isValid() &&
         operators.isValid() && tuner.isValid(evaluator) && seen.size() == Reproduction::kSeenSlots;
}

std::vector<Bytes> elitesGenotypes(const Bytes& state, bool /*isOfVersion1*/) {
  std::vector<Elite> elites = unpack<ElitesState>(state).elites;
  std::ranges::stable_sort(elites, {}, [](const Elite& each) { return each.individual.errors.overall; });
  std::vector<Bytes> genotypes;
  for (const Elite& elite : elites) genotypes.push_back(pack(elite.individual.genome));
  return genotypes;
}

EliteTable tabulateElites(const EliteRequest& request, const Problem& problem,
                          const LatticeSettings& settings, Evaluator& evaluator) {
  constexpr size_t kFreshSeeds = 16;
  constexpr uint32_t kStream = ~uint32_t{0};  // No examination of a champion draws from it.
  const Measures& measures = settings.mapped();
  std::vector<Elite> elites;
  Noise noise;
  std::vector<ElitesState> states;
  for (const Bytes& island : request.islands)
    if (!island.empty()) states.push_back(unpackValid<ElitesState>(island, settings, evaluator));
  for (const ElitesState& state : states)
    if (state.noise.ofError() > noise.ofError()) noise = state.noise;
  EliteMap map(elites, settings.maxElites, measures, noise, problem.criteria.firstWorld().goal);
  for (ElitesState& state : states)
    for (Elite& elite : state.elites) map.admit(std::move(elite));

  EliteTable table{.isFront = settings.seeksFront()};
  for (const Measure& measure : measures.list) table.measures.push_back({measure.name(), measure.width()});
  std::vector<const Elite*> shown = table.isFront ? map.front() : std::vector<const Elite*>();
  if (!table.isFront)
    for (const Elite& elite : elites) shown.push_back(&elite);
  for (const Elite* elite : shown) table.rows.push_back(rowOfElite(*elite, map.cellOf(*elite), measures));
  // Where every seed gives the same life, as with a data set, no seed is fresh.
  if (!request.measuresAfresh || problem.criteria.livesFor(kFreshSeeds) < kFreshSeeds) return table;

  Random random(problem.seed, Random::Purpose::Examination, kStream);
  std::vector<uint64_t> seeds(kFreshSeeds);
  std::ranges::generate(seeds, [&] { return random.freshSeed(); });
  std::vector<EliteTable::Row> rows;
  for (const Elite* elite : shown) {
    const Elite fresh = measuredAfresh(*elite, seeds, measures, evaluator, request.stop);
    if (request.stop) return table;
    rows.emplace_back(rowOfElite(fresh, map.cellOf(*elite), measures)).isFresh = true;
  }
  table.rows = std::move(rows);
  return table;
}

}  // namespace neurula::evolve
