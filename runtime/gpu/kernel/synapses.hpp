// Each cell has the set of its sources, so walking its bits gives the model's order of sums.
#pragma once

#include "runtime/gpu/kernel/organism_view.hpp"

namespace neurula::gpu {

NEURULA_KERNEL uint32_t& sourcesOf(const OrganismView& view, uint32_t cell, uint32_t word) {
  return view[view.layout.sources][word * view.capacity + cell];
}

NEURULA_KERNEL uint32_t* activeCells(const OrganismView& view) { return view[view.layout.senders]; }

/// The active cells that use a channel's transmitter.
NEURULA_KERNEL uint32_t* sendersOn(const OrganismView& view, uint32_t channel) {
  return activeCells(view) + (channel + 1) * (view.capacity / kWordBits);
}

NEURULA_KERNEL float& weightOf(const OrganismView& view, uint32_t slot, uint32_t from, uint32_t to) {
  return view.weights[(slot * view.capacity + from) * view.capacity + to];
}

/// Notes what every cell sends in this step, before any of them changes.
template <class Team>
NEURULA_KERNEL void broadcast(const OrganismView& view) {
  Team::each(view.words() * kWordBits, [&](uint32_t cell) {
    const float signal = view[view.layout.sent][cell] = view.activation(cell);
    const float transmitter = signal > 0 ? view.row(ir::Program::kTransmitterRow, cell) : -1;
    Team::vote(activeCells(view), cell, signal > 0);
    NEURULA_ROLLED
    for (uint32_t index = 0; index < view.shape.channels; ++index)
      Team::vote(sendersOn(view, index), cell, transmitter == view[view.layout.channels][index].number);
  });
}

/// The sum, capped at 1, of what some `senders` bring to a cell. With no `slot`, all weights are 1.
NEURULA_KERNEL float received(const OrganismView& view, uint32_t cell, const uint32_t* senders,
                              uint32_t slot) {
  float sum = 0;
  NEURULA_ROLLED
  for (uint32_t word = 0; word < view.words(); ++word) {
    // No term is below 0, so a cell with many sources can stop at 1.
    for (uint32_t bits = sourcesOf(view, cell, word) & senders[word]; bits != 0 && sum < 1;
         bits &= bits - 1) {
      const uint32_t from = word * kWordBits + lowestBit(bits);
      const float signal = view[view.layout.sent][from];
      sum += slot == kNone ? signal : weightOf(view, slot, from, cell) * signal;
    }
  }
  return Machine::min(sum, 1);
}

/// A receptor's level in a neuron.
NEURULA_KERNEL float receivedFromType(const OrganismView& view, uint32_t neuron, uint16_t cellType) {
  float sum = 0;
  NEURULA_ROLLED
  for (uint32_t word = 0; word < view.words(); ++word) {
    for (uint32_t bits = sourcesOf(view, neuron, word) & activeCells(view)[word]; bits != 0;
         bits &= bits - 1) {
      const uint32_t from = word * kWordBits + lowestBit(bits);
      if (view[view.layout.cellTypes][from] != cellType) continue;
      float weight = 1;
      NEURULA_ROLLED
      for (uint32_t slot = 0; slot < view.shape.plasticChannels; ++slot)
        if ((sendersOn(view, slot)[word] & bitOf(from)) != 0) weight = weightOf(view, slot, from, neuron);
      sum += weight * view[view.layout.sent][from];
    }
  }
  return rules::received(view.machine(), sum);
}

/// Changes a neuron's weights as its genes have said.
NEURULA_KERNEL void learn(const OrganismView& view, uint32_t neuron) {
  NEURULA_ROLLED
  for (uint32_t index = 0; index < view.shape.plasticChannels; ++index) {
    const Channel channel = view[view.layout.channels][index];
    const float change = view.row(channel.change, neuron);
    const float relax = view.row(channel.relax, neuron);
    if (change == 0 && relax == 0) continue;
    NEURULA_ROLLED
    for (uint32_t word = 0; word < view.words(); ++word) {
      const uint32_t sending = sendersOn(view, index)[word];
      for (uint32_t bits = sourcesOf(view, neuron, word) & (relax == 0 ? sending : ~0U); bits != 0;
           bits &= bits - 1) {
        const uint32_t from = word * kWordBits + lowestBit(bits);
        const float signal = (sending & bitOf(from)) != 0 ? view[view.layout.sent][from] : 0;
        float& weight = weightOf(view, index, from, neuron);
        weight = rules::relaxed(
            view.machine(), rules::modulated(view.machine(), weight, signal, change, view.tissue.maxWeight),
            view.tissue.relaxation, relax);
      }
    }
  }
}

/// Makes a synapse, unless the model forbids it or it is there. Any number of threads may at once.
template <class Team>
NEURULA_KERNEL void connect(const OrganismView& view, rules::Connection connection) {
  if (!connection.isAllowed(view.roles())) return;
  const auto from = static_cast<uint32_t>(connection.from);
  const auto to = static_cast<uint32_t>(connection.to);
  if (!Team::insert(sourcesOf(view, to, from / kWordBits), bitOf(from))) return;
  Team::increment(view.counters().report.synapses);
  const uint32_t oldest = std::min(from, to);
  if (!view.isNeuron(oldest)) Team::insert(view[view.layout.wired][oldest / kWordBits], bitOf(oldest));
  NEURULA_ROLLED
  for (uint32_t slot = 0; slot < view.shape.plasticChannels; ++slot) weightOf(view, slot, from, to) = 1;
}

}  // namespace neurula::gpu
