#include "runtime/lattice/wiring.hpp"

namespace neurula {

std::map<std::pair<ir::Operand, ir::Operand>, Projection> wiringByType(const Snapshot& snapshot) {
  std::map<std::pair<ir::Operand, ir::Operand>, Projection> wiring;
  const bool noneHasDied =
      snapshot.cells.empty() || snapshot.cells.back().id + 1 == std::ssize(snapshot.cells);
  const auto typeOf = [&](CellId id) { return snapshot.cells[noneHasDied ? id : snapshot.indexOf(id)].type; };
  for (const auto& [from, to, weight] : snapshot.synapses) {
    Projection& projection = wiring[{typeOf(from), typeOf(to)}];
    ++projection.synapses;
    projection.totalWeight += weight;
  }
  return wiring;
}

std::vector<std::optional<uint32_t>> delaysFrom(const Snapshot& snapshot, CellId sensor) {
  std::vector<Synapses::Synapse> bySource = snapshot.synapses;
  std::ranges::sort(bySource, {}, &Synapses::Synapse::from);
  std::vector<std::optional<uint32_t>> delays(snapshot.cells.size());
  std::vector<std::pair<CellId, uint32_t>> reached{{sensor, 0}};
  for (size_t next = 0; next < reached.size(); ++next) {
    const auto [source, delay] = reached[next];
    for (const auto& synapse : std::ranges::equal_range(bySource, source, {}, &Synapses::Synapse::from)) {
      std::optional<uint32_t>& known = delays[snapshot.indexOf(synapse.to)];
      if (known) continue;
      known = delay;
      reached.emplace_back(synapse.to, delay + 1);
    }
  }
  return delays;
}

}  // namespace neurula
