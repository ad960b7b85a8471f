#pragma once

#include "runtime/embryo/world.hpp"
#include "support/random.hpp"

namespace neurula::embryo {

/// Sources are the inputs and then the hidden cells. Targets are the hidden cells and then the outputs.
struct Network {
  Network() = default;
  Network(uint32_t inputCount, uint32_t hiddenCount, uint32_t outputCount);

  uint32_t sources() const { return inputs + hidden; }
  uint32_t targets() const { return hidden + outputs; }
  uint8_t& link(uint32_t source, uint32_t target) { return links[size_t{source} * targets() + target]; }
  bool has(uint32_t source, uint32_t target) const { return links[size_t{source} * targets() + target] != 0; }
  uint64_t synapses() const { return std::ranges::count(links, 1); }
  bool feedsAnOutput(uint32_t hiddenCell) const;

  /// Without the cells and links that no signal crosses on its way to an output in three ticks. The cells
  /// that feed an output come first.
  Network pruned() const;

  friend bool operator==(const Network&, const Network&) = default;

  uint32_t inputs = 0, hidden = 0, outputs = 0;
  std::vector<uint8_t> links;
  // By target:
  std::vector<float> rates;
  std::vector<float> ranges;  ///< Its bias and incoming weights start within plus or minus this.
};

/// Calls `visit(source, target, weight)` with each first weight. A bias has `sources()` for its source.
template <class Visitor>
void drawWeights(const Network& network, uint64_t seed, Visitor visit) {
  Random random(seed, Random::Purpose::Weights);
  for (uint32_t source = 0; source <= network.sources(); ++source)
    for (uint32_t target = 0; target < network.targets(); ++target)
      if (source == network.sources() || network.has(source, target))
        visit(source, target, (2 * random.unit() - 1) * network.ranges[target]);
}

/// Of the hidden cells that feed an output and that an input reaches within two ticks, the shares that feed
/// only the first array, only another one, and several: the paper's pHid1, pHid2 and pHid12.
struct Modularity {
  double first = 0, other = 0, several = 0;

  static Modularity of(const Network& network, const World& world);
  friend bool operator==(const Modularity&, const Modularity&) = default;
};

}  // namespace neurula::embryo
