#include "evolve/lattice/lexicase_state.hpp"

#include <algorithm>

namespace neurula::evolve {
namespace {

/// An island's state as a store of version 1 has it.
struct StateOfVersion1 {
  struct Member {
    Heir heir;

    template <class Archive>
    void serialize(Archive& archive) {
      std::vector<float> errors;
      double fitness = 0;
      uint32_t passes = 0, neurons = 0;
      archive(heir.genome, errors, fitness, passes, neurons, heir.lineage);
    }
  };

  std::vector<Member> population;
  LexicaseState rest;

  template <class Archive>
  void serialize(Archive& archive) {
    double record = 0;
    archive(population, rest.seen, rest.bar, rest.restarts, rest.founders, rest.ancestorsNeurons,
            rest.livesWithoutGain, record);
  }
};

}  // namespace

bool LexicaseState::isValid(const LatticeSettings& settings, const Evaluator& evaluator) const {
  return heirs.size() <= settings.population && population.size() <= settings.population &&
         seen.size() == Reproduction::kSeenSlots && bar.isValid() && noise.isValid() &&
         std::ranges::all_of(population, [&](const Individual& each) { return each.isValid(evaluator); }) &&
         std::ranges::all_of(heirs, [&](const Heir& each) { return each.isValid(evaluator); }) &&
         operators.isValid() && tuner.isValid(evaluator) && turns.isValid();
}

std::vector<Bytes> lexicaseGenotypes(const Bytes& state, bool isOfVersion1) {
  auto island = unpack<LexicaseState>(isOfVersion1 ? upgradeLexicaseState(state) : state);
  std::ranges::stable_sort(island.population, {},
                           [](const Individual& member) { return member.errors.overall; });
  std::vector<Bytes> genotypes;
  for (const Individual& member : island.population) genotypes.push_back(pack(member.genome));
  for (const Heir& heir : island.heirs) genotypes.push_back(pack(heir.genome));
  return genotypes;
}

Bytes upgradeLexicaseState(const Bytes& bytes) {
  auto [population, state] = unpack<StateOfVersion1>(bytes);
  for (StateOfVersion1::Member& member : population) state.heirs.push_back(std::move(member.heir));
  return pack(state);
}

}  // namespace neurula::evolve
