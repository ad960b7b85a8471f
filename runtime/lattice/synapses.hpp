#pragma once

#include "runtime/lattice/cells.hpp"

namespace neurula {

/// An organism's synapses, as a sparse matrix whose entries are a block of targets wide. Cones meet at the
/// peaks of fields, so a few cells feed most of the others, and one vector operation serves a whole entry.
class Synapses {
 public:
  static constexpr uint64_t kLimit = 20'000'000;

  static constexpr uint16_t kNoReceptor = 0xFFFF;

  /// The synapses from one cell to one block of lanes.
  struct Bundle {
    CellId source;
    uint32_t sourceLane;
    uint16_t targets;   ///< A bit for each lane of the block.
    uint16_t receptor;  ///< The one that reads the source's type, or `kNoReceptor`.
    uint32_t weights;   ///< An index into the pool, where each plastic transmitter has a block of weights.
  };

  /// A transmitter that some gene reads or modulates.
  struct Channel {
    ir::Program::Transmitter rows;
    float number;    ///< The transmitter's, as the cells hold it.
    uint32_t slot;   ///< Which of a bundle's blocks of weights is its own, if it is plastic.
    float* signals;  ///< By lane: the activation of the cells that use it, as the step began.

    bool isPlastic() const { return rows.change != ir::kNoRow; }
  };

  struct alignas(ir::kBlockLanes * sizeof(float)) Weights {
    std::array<float, ir::kBlockLanes> lanes;  ///< 0 where there is no synapse, which learning leaves at 0.
  };

  struct Network {
    /// By block of target lanes. Each is in ascending order of source, which is the order of sums.
    std::vector<std::vector<Bundle>> blocks;
    std::vector<Weights> pool;
    std::vector<Channel> channels;
    size_t channelsRead = 0;  ///< Those that the kernel reads come first.
    std::span<const ir::Program::Receptor> receptors;
    /// By lane, where there are receptors: every cell's activation as the step began.
    float* sent = nullptr;
    Chemistry chemistry;
  };

  struct Synapse {
    CellId from, to;
    float weight;  ///< For the source's transmitter.

    friend bool operator==(const Synapse&, const Synapse&) = default;
  };

  Synapses(const TissueContext& context, const Cells& cells);
  void reset(const ir::Program& program);

  /// Does nothing where the model forbids the synapse or it exists. Throws `Error` past the limit.
  void connect(rules::Connection connection);
  /// Whether `connect` would make a synapse.
  bool wouldBeNew(rules::Connection connection) const;
  /// Call it after `Cells::spread`.
  void spread();
  /// Call it after `Cells::remove`, before any lane is used again.
  void removeSynapsesOfDeadCells();

  /// Notes the signals of some lanes of neurons for this step. With the first lanes it notes the sensors'
  /// too, and sets the actuators' activations.
  void broadcast(Cells& cells, Interval neurons) { broadcast_(network_, cells, neurons); }
  /// Sets the kernel's rows of transmitters and receptors for a chunk.
  void transmit(const KernelRows& rows, Interval chunk) const {
    if (network_.channelsRead > 0) transmit_(network_, rows, chunk);
    if (!network_.receptors.empty()) sumReceptors_(network_, rows, chunk);
  }
  /// Changes the weights in a chunk by the kernel's results, and returns whether any did change.
  bool learn(const KernelRows& rows, Interval chunk) {
    return plasticChannels_ > 0 && learn_(network_, rows, chunk);
  }

  uint64_t size() const { return size_; }
  uint32_t unwiredPeriphery() const { return static_cast<uint32_t>(std::ranges::count(peripheryWired_, 0)); }
  /// In order of target, then source.
  std::vector<Synapse> list() const;
  /// A synapse's weight for one of the program's transmitters, or null where that is always 1.
  float* weight(CellId from, CellId to, uint32_t transmitter);

 private:
  /// Null where the synapse exists already.
  const Bundle* insert(CellId from, uint32_t targetLane);
  uint16_t receptorFor(CellId source) const;
  /// Puts the pool in the order in which a step reads it, so that the processor can fetch ahead.
  void orderWeights();
  /// How many weights a synapse into this lane has. Actuators do not learn.
  uint32_t weightsAt(uint32_t lane) const {
    return lane < cells_.actuatorLanes().begin ? plasticChannels_ : 0;
  }

  const TissueContext& context_;
  const Cells& cells_;
  const ir::Program* program_ = nullptr;
  Network network_;
  LaneTable<float> signals_;
  std::vector<uint8_t> peripheryWired_;  ///< By id, for sensors and actuators.
  uint32_t plasticChannels_ = 0;
  std::vector<Weights> sparePool_;  ///< Kept, since allocating ever larger ones would fragment the heap.
  size_t orderedWeights_ = 0;
  uint64_t size_ = 0;

  void (*broadcast_)(const Network&, Cells&, Interval);
  void (*transmit_)(const Network&, const KernelRows&, Interval);
  void (*sumReceptors_)(const Network&, const KernelRows&, Interval);
  bool (*learn_)(Network&, const KernelRows&, Interval);
};

}  // namespace neurula
