#include "runtime/lattice/synapses.hpp"

#include <fmt/format.h>

#include <utility>

#include "runtime/simd/targets.hpp"
#include "runtime/tissue/rules.hpp"
#include "support/assert.hpp"
#include "support/memory.hpp"
#include "support/text.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "runtime/lattice/synapses.cpp"
#include <hwy/foreach_target.h>

#include "runtime/simd/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace neurula::HWY_NAMESPACE {
namespace {

using Bundles = std::vector<Synapses::Bundle>;

/// The signal that a bundle brings to each lane of the vector at `offset` in its block, where weights are 1.
HWY_INLINE Floats carried(const Synapses::Bundle& bundle, const float* signals, uint32_t offset) {
  return hn::IfThenElseZero(maskFromBits(bundle.targets >> offset), splat(signals[bundle.sourceLane]));
}

void broadcastSignals(const Synapses::Network& network, Cells& cells, Interval neurons) {
  float* activation = cells.activation();
  const float* transmitter = cells.transmitter();
  const bool isFirst = neurons.begin == cells.lanes().begin;
  for (const Synapses::Channel& channel : network.channels) {
    const Floats number = splat(channel.number);
    float* signals = channel.signals;
    for (size_t lane = neurons.begin; lane < neurons.end; lane += kLanes)
      store(hn::IfThenElseZero(hn::Eq(load(transmitter + lane), number), load(activation + lane)),
            signals + lane);
    if (channel.number != 0 || !isFirst) continue;
    for (size_t lane = cells.sensorLanes().begin; lane < cells.sensorLanes().end; ++lane) {
      signals[lane] = activation[lane];
      HWY_FENCE;  // These were just stored one by one, and a vector load of them would stall.
    }
  }
  if (network.sent != nullptr)
    std::copy_n(activation + neurons.begin, neurons.size(), network.sent + neurons.begin);
  if (!isFirst) return;
  if (const Interval sensors = cells.sensorLanes(); network.sent != nullptr)
    std::copy_n(activation + sensors.begin, sensors.size(), network.sent + sensors.begin);
  for (uint32_t lane = cells.actuatorLanes().begin; lane < cells.actuatorLanes().end; lane += kLanes) {
    Floats sum = hn::Zero(kFloats);
    for (const Synapses::Bundle& bundle : network.blocks[lane / ir::kBlockLanes])
      sum = hn::Add(sum, carried(bundle, activation, lane % ir::kBlockLanes));
    store(hn::Min(sum, splat(1.0F)), activation + lane);
  }
}

constexpr size_t kVectorsInBlock = ir::kBlockLanes / kLanes;

/// Sums `count` channels in the first `vectors` of the block that starts with a chunk's lane `first`. One
/// pass over the bundles serves them all, since finding the bundles costs more than the sums.
template <size_t count, size_t vectors>
HWY_INLINE void transmitBlock(const Synapses::Network& network, const Synapses::Channel* channels,
                              const Bundles& bundles, const KernelRows& rows, uint32_t first) {
  constexpr size_t kFetchAhead = 64;
  const VectorMachine machine{splat(network.chemistry.threshold)};
  const Synapses::Weights* pool = network.pool.data();
  const size_t poolSize = network.pool.size();
  std::array<std::array<Floats, vectors>, count> sums;
  for (std::array<Floats, vectors>& each : sums) each.fill(machine.zero());
  for (const Synapses::Bundle& bundle : bundles) {
    if (bundle.weights + kFetchAhead < poolSize) __builtin_prefetch(pool + bundle.weights + kFetchAhead);
    HWY_UNROLL(4)
    for (size_t k = 0; k < count; ++k) {
      const Floats signal = splat(channels[k].signals[bundle.sourceLane]);
      const bool isPlastic = channels[k].isPlastic();
      HWY_UNROLL(4)
      for (size_t v = 0; v < vectors; ++v) {
        const Floats term =
            isPlastic ? hn::Mul(load(&pool[bundle.weights + channels[k].slot].lanes[v * kLanes]), signal)
                      : hn::IfThenElseZero(maskFromBits(bundle.targets >> v * kLanes), signal);
        sums[k][v] = hn::Add(sums[k][v], term);
      }
    }
  }
  HWY_UNROLL(4)
  for (size_t k = 0; k < count; ++k) {
    float* levels = rows[channels[k].rows.level] + first;
    HWY_UNROLL(4)
    for (size_t v = 0; v < vectors; ++v) store(rules::received(machine, sums[k][v]), levels + v * kLanes);
  }
}

template <size_t count>
HWY_INLINE void transmitChannels(const Synapses::Network& network, const Synapses::Channel* first,
                                 const KernelRows& rows, Interval chunk) {
  const Bundles* block = &network.blocks[chunk.begin / ir::kBlockLanes];
  if (chunk.size() <= kLanes) return transmitBlock<count, 1>(network, first, *block, rows, 0);
  std::array<Synapses::Channel, count> channels;  // A copy can stay in registers.
  std::copy_n(first, count, channels.begin());
  uint32_t lane = 0;
  for (; lane + kLanes < chunk.size(); lane += ir::kBlockLanes)
    transmitBlock<count, kVectorsInBlock>(network, channels.data(), *block++, rows, lane);
  if (lane < chunk.size()) transmitBlock<count, 1>(network, channels.data(), *block, rows, lane);
}

void transmitSignals(const Synapses::Network& network, const KernelRows& rows, Interval chunk) {
  // In a large tissue each block's bundles are somewhere else in memory, so the next chunk's are fetched now.
  if (chunk.size() == KernelRows::kChunkLanes) {
    for (const Bundles& next : network.blocks | std::views::drop(chunk.end / ir::kBlockLanes) |
                                   std::views::take(chunk.size() / ir::kBlockLanes)) {
      __builtin_prefetch(next.data());
      __builtin_prefetch(next.data() + next.size());
    }
    for (const Synapses::Channel& channel : network.channels)
      KernelRows::fetchChunk(channel.signals + chunk.end);
  }
  const Synapses::Channel* channel = network.channels.data();
  size_t left = network.channelsRead;
  for (; left >= 3; left -= 3, channel += 3) transmitChannels<3>(network, channel, rows, chunk);
  if (left == 2) transmitChannels<2>(network, channel, rows, chunk);
  if (left == 1) transmitChannels<1>(network, channel, rows, chunk);
}

/// What a bundle brings to each lane of the vector at `offset` in its block, on its source's transmitter.
HWY_INLINE Floats weighted(const Synapses::Network& network, const Synapses::Bundle& bundle,
                           uint32_t offset) {
  for (const Synapses::Channel& channel : network.channels) {
    const float signal = channel.signals[bundle.sourceLane];
    if (channel.isPlastic() && signal != 0)
      return hn::Mul(load(&network.pool[bundle.weights + channel.slot].lanes[offset]), splat(signal));
  }
  return carried(bundle, network.sent, offset);
}

void sumReceptors(const Synapses::Network& network, const KernelRows& rows, Interval chunk) {
  const VectorMachine machine{splat(network.chemistry.threshold)};
  for (uint32_t i = 0; i < chunk.size(); i += kLanes) {
    for (const ir::Program::Receptor& receptor : network.receptors)
      store(machine.zero(), rows[receptor.level] + i);
    for (const Synapses::Bundle& bundle : network.blocks[(chunk.begin + i) / ir::kBlockLanes]) {
      if (bundle.receptor == Synapses::kNoReceptor) continue;
      float* sum = rows[network.receptors[bundle.receptor].level] + i;
      store(hn::Add(load(sum), weighted(network, bundle, i % ir::kBlockLanes)), sum);
    }
    for (const ir::Program::Receptor& receptor : network.receptors)
      store(rules::received(machine, load(rows[receptor.level] + i)), rows[receptor.level] + i);
  }
}

// A source that uses another transmitter has a signal of 0 here, which leaves the weight as it is.
bool changeWeights(Synapses::Network& network, const KernelRows& rows, Interval chunk) {
  if (network.pool.empty()) return false;
  const VectorMachine machine{splat(network.chemistry.threshold)};
  const Floats maxWeight = splat(network.chemistry.maxWeight);
  const Floats rate = splat(network.chemistry.relaxation);
  Floats changes = machine.zero();
  for (const Synapses::Channel& channel : network.channels) {
    if (!channel.isPlastic()) continue;
    const float* signals = channel.signals;
    Synapses::Weights* pool = network.pool.data() + channel.slot;
    for (uint32_t i = 0; i < chunk.size(); i += kLanes) {
      const Floats change = load(rows[channel.rows.change] + i);
      const Floats relax = load(rows[channel.rows.relax] + i);
      const bool relaxes = any(positive(relax));
      if (!relaxes && !any(positive(hn::Abs(change)))) continue;
      for (const Synapses::Bundle& bundle : network.blocks[(chunk.begin + i) / ir::kBlockLanes]) {
        const float signal = signals[bundle.sourceLane];
        if (signal == 0 && !relaxes) continue;
        float* weights = &pool[bundle.weights].lanes[i % ir::kBlockLanes];
        Floats w = rules::modulated(machine, load(weights), splat(signal), change, maxWeight);
        if (relaxes) w = rules::relaxed(machine, w, rate, relax);
        changes = hn::Or(changes, hn::Xor(w, load(weights)));
        store(w, weights);
      }
    }
  }
  return anyBitSet(changes);
}

}  // namespace
}  // namespace neurula::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace neurula {
namespace {

constexpr size_t kWeightsInCache = 1024;

template <class Visitor>
void forEachTarget(const Synapses::Bundle& bundle, Visitor visit) {
  for (uint32_t bits = bundle.targets; bits != 0; bits &= bits - 1) visit(std::countr_zero(bits));
}

}  // namespace

Synapses::Synapses(const TissueContext& context, const Cells& cells)
    : context_(context),
      cells_(cells),
      network_{.chemistry = context.chemistry()},
      broadcast_(NEURULA_SIMD_SELECT(context.simdLevel(), broadcastSignals)),
      transmit_(NEURULA_SIMD_SELECT(context.simdLevel(), transmitSignals)),
      sumReceptors_(NEURULA_SIMD_SELECT(context.simdLevel(), sumReceptors)),
      learn_(NEURULA_SIMD_SELECT(context.simdLevel(), changeWeights)) {
  peripheryWired_.resize(context.tissue().sensors + context.tissue().actuators);
  network_.blocks.resize(roundUpToBlock(cells.actuatorLanes().end) / ir::kBlockLanes);
}

void Synapses::reset(const ir::Program& program) {
  for (std::vector<Bundle>& bundles : network_.blocks) bundles.clear();
  std::ranges::fill(peripheryWired_, 0);
  network_.pool.clear();
  network_.channels.clear();
  plasticChannels_ = 0;
  orderedWeights_ = 0;
  size_ = 0;

  const Interval sensors = cells_.sensorLanes();
  program_ = &program;
  signals_.reshape(program.transmitters.size() + 1, sensors.end);
  network_.receptors = program.receptors;
  network_.sent = program.receptors.empty() ? nullptr : signals_[program.transmitters.size()];
  for (size_t index = 0; index < program.transmitters.size(); ++index) {
    const Channel channel{program.transmitters[index], static_cast<float>(index), plasticChannels_,
                          signals_[index]};
    if (channel.rows.level == ir::kNoRow && !channel.isPlastic()) continue;
    network_.channels.push_back(channel);
    plasticChannels_ += channel.isPlastic() ? 1 : 0;
    std::fill_n(channel.signals + sensors.begin, sensors.size(), 0.0F);
  }
  const auto unread = std::ranges::partition(
      network_.channels, [](const Channel& each) { return each.rows.level != ir::kNoRow; });
  network_.channelsRead = network_.channels.size() - unread.size();
}

uint16_t Synapses::receptorFor(CellId source) const {
  if (network_.receptors.empty()) return kNoReceptor;
  const ir::Operand type = cells_.roles().isNeuron(source) ? program_->types[cells_[source].type].substrate
                                                           : context_.founders()[source].type;
  const auto found = std::ranges::find(network_.receptors, type, &ir::Program::Receptor::source);
  return found == network_.receptors.end() ? kNoReceptor
                                           : static_cast<uint16_t>(found - network_.receptors.begin());
}

bool Synapses::wouldBeNew(rules::Connection connection) const {
  if (!connection.isAllowed(cells_.roles())) return false;
  const uint32_t lane = cells_[connection.to].lane;
  const std::vector<Bundle>& bundles = network_.blocks[lane / ir::kBlockLanes];
  const auto bundle = std::ranges::lower_bound(bundles, connection.from, {}, &Bundle::source);
  return bundle == bundles.end() || bundle->source != connection.from ||
         (bundle->targets >> lane % ir::kBlockLanes & 1U) == 0;
}

const Synapses::Bundle* Synapses::insert(CellId from, uint32_t targetLane) {
  std::vector<Bundle>& bundles = network_.blocks[targetLane / ir::kBlockLanes];
  auto bundle = std::ranges::lower_bound(bundles, from, {}, &Bundle::source);
  if (bundle == bundles.end() || bundle->source != from) {
    bundle = bundles.insert(
        bundle, {from, cells_[from].lane, 0, receptorFor(from), static_cast<uint32_t>(network_.pool.size())});
    network_.pool.resize(network_.pool.size() + weightsAt(targetLane));
  }
  const uint32_t bit = 1U << targetLane % ir::kBlockLanes;
  return (std::exchange(bundle->targets, bundle->targets | bit) & bit) == 0 ? &*bundle : nullptr;
}

void Synapses::connect(rules::Connection connection) {
  if (!connection.isAllowed(cells_.roles())) return;
  const auto [from, to] = connection;
  NEURULA_ASSERT(cells_[from].isAlive() && cells_[to].isAlive());
  const uint32_t lane = cells_[to].lane;
  const Bundle* bundle = insert(from, lane);
  if (bundle == nullptr) return;
  for (const CellId end : {from, to})
    if (end < std::ssize(peripheryWired_)) peripheryWired_[end] = 1;
  for (uint32_t slot = 0; slot < weightsAt(lane); ++slot)
    network_.pool[bundle->weights + slot].lanes[lane % ir::kBlockLanes] = 1;
  if (network_.pool.size() > orderedWeights_ + orderedWeights_ / 16 + kWeightsInCache) orderWeights();
  if (++size_ > kLimit)
    throw Error(fmt::format("the organism grew past the limit of {}", counted(kLimit, "synapse")));
}

void Synapses::orderWeights() {
  // There are two pools, and one that grows needs three times its size for a moment.
  constexpr uint64_t kRoomNeeded = 6;
  if (kRoomNeeded * network_.pool.size() * sizeof(Weights) > availableMemory())
    throw Error(fmt::format("the weights of the organism's {} are outgrowing the {} MiB of memory",
                            counted(size_, "synapse"), availableMemory() >> 20),
                "use a smaller tissue, fewer cones, or fewer transmitters that learn");
  std::vector<Weights>& ordered = sparePool_;
  ordered.clear();
  for (std::vector<Bundle>& bundles :
       std::span(network_.blocks).first(cells_.actuatorLanes().begin / ir::kBlockLanes)) {
    for (Bundle& bundle : bundles) {
      const auto weights = network_.pool.begin() + std::exchange(bundle.weights, ordered.size());
      ordered.insert(ordered.end(), weights, weights + plasticChannels_);
    }
  }
  std::swap(network_.pool, ordered);
  orderedWeights_ = network_.pool.size();
}

void Synapses::spread() {
  const std::vector<Weights> oldPool = std::exchange(network_.pool, {});
  network_.pool.reserve(oldPool.capacity());
  std::vector<std::vector<Bundle>> packed(roundUpToBlock(cells_.neurons()) / ir::kBlockLanes);
  for (size_t block = 0; block < packed.size(); ++block) {
    packed[block] = network_.blocks[block];
    network_.blocks[block].clear();
  }
  for (size_t block = cells_.actuatorLanes().begin / ir::kBlockLanes; block < network_.blocks.size(); ++block)
    for (Bundle& bundle : network_.blocks[block]) bundle.sourceLane = cells_[bundle.source].lane;
  for (size_t block = 0; block < packed.size(); ++block) {
    for (const Bundle& old : packed[block]) {
      forEachTarget(old, [&](uint32_t offset) {
        const uint32_t lane =
            cells_[static_cast<CellId>(cells_.firstNeuron() + block * ir::kBlockLanes + offset)].lane;
        const Bundle* moved = insert(old.source, lane);
        for (uint32_t slot = 0; slot < plasticChannels_; ++slot)
          network_.pool[moved->weights + slot].lanes[lane % ir::kBlockLanes] =
              oldPool[old.weights + slot].lanes[offset];
      });
    }
  }
}

void Synapses::removeSynapsesOfDeadCells() {
  size_ = 0;
  std::ranges::fill(peripheryWired_, 0);
  for (uint32_t block = 0; block < network_.blocks.size(); ++block) {
    const uint32_t first = block * ir::kBlockLanes;
    const bool ofActuators = first >= cells_.actuatorLanes().begin;
    std::vector<Bundle>& bundles = network_.blocks[block];
    for (Bundle& bundle : bundles) {
      if (!cells_[bundle.source].isAlive()) bundle.targets = 0;
      forEachTarget(bundle, [&](uint32_t offset) {
        if (ofActuators) peripheryWired_[cells_.actuatorAt(first + offset)] = 1;
        if (ofActuators || cells_.isNeuron()[first + offset] != 0) return;
        bundle.targets &= ~(1U << offset);
        for (uint32_t slot = 0; slot < plasticChannels_; ++slot)
          network_.pool[bundle.weights + slot].lanes[offset] = 0;
      });
      size_ += std::popcount(bundle.targets);
      if (bundle.targets != 0 && bundle.source < std::ssize(peripheryWired_))
        peripheryWired_[bundle.source] = 1;
    }
    std::erase_if(bundles, [](const Bundle& bundle) { return bundle.targets == 0; });
  }
}

float* Synapses::weight(CellId from, CellId to, uint32_t transmitter) {
  const auto channel =
      std::ranges::find(network_.channels, static_cast<float>(transmitter), &Channel::number);
  if (cells_.roles().isActuator(to) || channel == network_.channels.end() || !channel->isPlastic())
    return nullptr;
  const uint32_t lane = cells_[to].lane;
  const auto bundle =
      std::ranges::lower_bound(network_.blocks[lane / ir::kBlockLanes], from, {}, &Bundle::source);
  NEURULA_ASSERT(bundle->source == from);
  return &network_.pool[bundle->weights + channel->slot].lanes[lane % ir::kBlockLanes];
}

std::vector<Synapses::Synapse> Synapses::list() const {
  std::vector<Synapse> synapses;
  synapses.reserve(size_);
  std::vector<CellId> targets;
  std::ranges::copy_if(std::views::iota(0, cells_.firstNeuron()), std::back_inserter(targets),
                       [&](CellId id) { return cells_.roles().isActuator(id); });
  std::ranges::copy(cells_.livingNeurons(), std::back_inserter(targets));
  for (const CellId to : targets) {
    const uint32_t offset = cells_[to].lane % ir::kBlockLanes;
    for (const Bundle& bundle : network_.blocks[cells_[to].lane / ir::kBlockLanes]) {
      if ((bundle.targets >> offset & 1U) == 0) continue;
      const float carried =
          cells_.roles().isSensor(bundle.source) ? 0 : cells_.transmitter()[bundle.sourceLane];
      const auto channel = std::ranges::find(network_.channels, carried, &Channel::number);
      const bool learns =
          !cells_.roles().isActuator(to) && channel != network_.channels.end() && channel->isPlastic();
      synapses.push_back(
          {bundle.source, to, learns ? network_.pool[bundle.weights + channel->slot].lanes[offset] : 1});
    }
  }
  return synapses;
}

}  // namespace neurula
#endif
