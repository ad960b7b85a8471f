#include "runtime/embryo/network.hpp"

namespace neurula::embryo {

Network::Network(uint32_t inputCount, uint32_t hiddenCount, uint32_t outputCount)
    : inputs(inputCount),
      hidden(hiddenCount),
      outputs(outputCount),
      links(size_t{sources()} * targets()),
      rates(targets()),
      ranges(targets()) {}

bool Network::feedsAnOutput(uint32_t hiddenCell) const {
  const auto toOutputs = std::span(links).subspan(size_t{inputs + hiddenCell} * targets() + hidden, outputs);
  return std::ranges::find(toOutputs, 1) != toOutputs.end();
}

Network Network::pruned() const {
  std::vector<uint32_t> kept;  // Targets, by their new numbers.
  for (uint32_t cell = 0; cell < hidden; ++cell)
    if (feedsAnOutput(cell)) kept.push_back(cell);
  const size_t feeders = kept.size();
  for (uint32_t cell = 0; cell < hidden; ++cell) {
    const auto isFed = [&](uint32_t feeder) { return has(inputs + cell, feeder); };
    if (!feedsAnOutput(cell) && std::ranges::any_of(std::span(kept).first(feeders), isFed))
      kept.push_back(cell);
  }
  Network result(inputs, kept.size(), outputs);
  for (uint32_t output = 0; output < outputs; ++output) kept.push_back(hidden + output);

  for (uint32_t target = 0; target < result.targets(); ++target) {
    result.rates[target] = rates[kept[target]];
    result.ranges[target] = ranges[kept[target]];
    // The others matter only in the first tick, when no hidden cell is active yet.
    const bool hearsHidden = target < feeders || target >= result.hidden;
    for (uint32_t source = 0; source < (hearsHidden ? result.sources() : inputs); ++source)
      result.link(source, target) =
          has(source < inputs ? source : inputs + kept[source - inputs], kept[target]);
  }
  return result;
}

Modularity Modularity::of(const Network& network, const World& world) {
  const auto isFedBy = [&](uint32_t cell, uint32_t sources, auto test) {
    return std::ranges::any_of(std::views::iota(0U, sources),
                               [&](uint32_t source) { return network.has(source, cell) && test(source); });
  };
  std::vector<bool> hearsInput(network.hidden);
  for (uint32_t cell = 0; cell < network.hidden; ++cell)
    hearsInput[cell] = isFedBy(cell, network.inputs, [](uint32_t /*input*/) { return true; });

  Modularity counts;
  for (uint32_t cell = 0; cell < network.hidden; ++cell) {
    const auto carriesInput = [&](uint32_t source) {
      return source < network.inputs || hearsInput[source - network.inputs];
    };
    unsigned arrays = 0;
    for (uint32_t output = 0; output < network.outputs; ++output)
      if (network.has(network.inputs + cell, network.hidden + output)) arrays |= 1U << world.arrayOf(output);
    if (arrays == 0 || !isFedBy(cell, network.sources(), carriesInput)) continue;
    ++(arrays == 1 ? counts.first : (std::has_single_bit(arrays) ? counts.other : counts.several));
  }
  const double all = std::max(1.0, counts.first + counts.other + counts.several);
  return {counts.first / all, counts.other / all, counts.several / all};
}

}  // namespace neurula::embryo
