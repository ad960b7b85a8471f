// Each cell has the set of its sources, so walking its bits gives the model's order of sums.
#pragma once

#include "runtime/gpu/kernel/body.hpp"

namespace neurula::gpu {

NEURULA_KERNEL uint32_t& sourcesOf(const Body& body, uint32_t cell, uint32_t word) {
  return body[body.layout.sources][word * body.capacity + cell];
}

NEURULA_KERNEL uint32_t* activeCells(const Body& body) { return body[body.layout.senders]; }

/// The active cells that use a channel's transmitter.
NEURULA_KERNEL uint32_t* sendersOn(const Body& body, uint32_t channel) {
  return activeCells(body) + (channel + 1) * (body.capacity / kWordBits);
}

NEURULA_KERNEL float& weightOf(const Body& body, uint32_t slot, uint32_t from, uint32_t to) {
  return body.weights[(slot * body.capacity + from) * body.capacity + to];
}

/// Notes what every cell sends in this step, before any of them changes.
template <class Team>
NEURULA_KERNEL void broadcast(const Body& body) {
  Team::each(body.words() * kWordBits, [&](uint32_t cell) {
    const float signal = body[body.layout.sent][cell] = body.activation(cell);
    const float transmitter = signal > 0 ? body.row(ir::Program::kTransmitterRow, cell) : -1;
    Team::vote(activeCells(body), cell, signal > 0);
    NEURULA_ROLLED
    for (uint32_t index = 0; index < body.shape.channels; ++index)
      Team::vote(sendersOn(body, index), cell, transmitter == body[body.layout.channels][index].number);
  });
}

/// The sum, capped at 1, of what some `senders` bring to a cell. With no `slot`, all weights are 1.
NEURULA_KERNEL float received(const Body& body, uint32_t cell, const uint32_t* senders, uint32_t slot) {
  float sum = 0;
  NEURULA_ROLLED
  for (uint32_t word = 0; word < body.words(); ++word) {
    // No term is below 0, so a cell with many sources can stop at 1.
    for (uint32_t bits = sourcesOf(body, cell, word) & senders[word]; bits != 0 && sum < 1;
         bits &= bits - 1) {
      const uint32_t from = word * kWordBits + lowestBit(bits);
      const float signal = body[body.layout.sent][from];
      sum += slot == kNone ? signal : weightOf(body, slot, from, cell) * signal;
    }
  }
  return Machine::min(sum, 1);
}

/// A receptor's level in a neuron.
NEURULA_KERNEL float receivedFromType(const Body& body, uint32_t neuron, uint16_t cellType) {
  float sum = 0;
  NEURULA_ROLLED
  for (uint32_t word = 0; word < body.words(); ++word) {
    for (uint32_t bits = sourcesOf(body, neuron, word) & activeCells(body)[word]; bits != 0;
         bits &= bits - 1) {
      const uint32_t from = word * kWordBits + lowestBit(bits);
      if (body[body.layout.cellTypes][from] != cellType) continue;
      float weight = 1;
      NEURULA_ROLLED
      for (uint32_t slot = 0; slot < body.shape.plasticChannels; ++slot)
        if ((sendersOn(body, slot)[word] & bitOf(from)) != 0) weight = weightOf(body, slot, from, neuron);
      sum += weight * body[body.layout.sent][from];
    }
  }
  return rules::received(body.machine(), sum);
}

/// Changes a neuron's weights as its genes have said.
NEURULA_KERNEL void learn(const Body& body, uint32_t neuron) {
  NEURULA_ROLLED
  for (uint32_t index = 0; index < body.shape.plasticChannels; ++index) {
    const Channel channel = body[body.layout.channels][index];
    const float change = body.row(channel.change, neuron);
    const float relax = body.row(channel.relax, neuron);
    if (change == 0 && relax == 0) continue;
    NEURULA_ROLLED
    for (uint32_t word = 0; word < body.words(); ++word) {
      const uint32_t sending = sendersOn(body, index)[word];
      for (uint32_t bits = sourcesOf(body, neuron, word) & (relax == 0 ? sending : ~0U); bits != 0;
           bits &= bits - 1) {
        const uint32_t from = word * kWordBits + lowestBit(bits);
        const float signal = (sending & bitOf(from)) != 0 ? body[body.layout.sent][from] : 0;
        float& weight = weightOf(body, index, from, neuron);
        weight = rules::relaxed(
            body.machine(), rules::modulated(body.machine(), weight, signal, change, body.terrain.maxWeight),
            body.terrain.relaxation, relax);
      }
    }
  }
}

/// Makes a synapse, unless the model forbids it or it is there. Any number of threads may at once.
template <class Team>
NEURULA_KERNEL void connect(const Body& body, rules::Connection connection) {
  if (!connection.isAllowed(body.roles())) return;
  const auto from = static_cast<uint32_t>(connection.from);
  const auto to = static_cast<uint32_t>(connection.to);
  if (!Team::insert(sourcesOf(body, to, from / kWordBits), bitOf(from))) return;
  Team::increment(body.vitals().report.synapses);
  const uint32_t oldest = std::min(from, to);
  if (!body.isNeuron(oldest)) Team::insert(body[body.layout.wired][oldest / kWordBits], bitOf(oldest));
  NEURULA_ROLLED
  for (uint32_t slot = 0; slot < body.shape.plasticChannels; ++slot) weightOf(body, slot, from, to) = 1;
}

}  // namespace neurula::gpu
