#include "runtime/model/world.hpp"

#include <algorithm>

namespace neurula {

bool World::admits(const ir::Genome& genome) const {
  const ir::Periphery cells = periphery();
  return genome.model() == model() &&
         std::ranges::all_of(genome.items(), [&](ir::Item item) { return cells.has(item.operand); });
}

LifeFindings World::judge(const LifeQuery& query, const Outcome& outcome) const {
  LifeFindings findings;
  for (const Claim* claim : query.claims) {
    const auto read = [&](const Claim::Side& side) { return claim->read(side, outcome, measureNames()); };
    findings.add(*claim, {read(claim->sides[0]), read(claim->sides[1])});
  }
  return findings;
}

}  // namespace neurula
