#pragma once

#include "runtime/lattice/cells.hpp"
#include "runtime/tissue/rng_key.hpp"

namespace neurula {

/// Draws for commands of which every occurrence acts by itself (`SPL`, `DIE` and `MOV`), and lists the
/// occurrences that fire in a step.
class ChanceEvents {
 public:
  struct Event {
    CellId neuron;
    uint32_t kind;  ///< An index into the commands.
    uint32_t occurrence;

    friend auto operator<=>(const Event&, const Event&) = default;
  };

  struct Commands {
    const ir::Program* program = nullptr;
    std::span<const ir::Program::Chance> chances;
    bool needRoom = false;  ///< Whether they cannot matter in a neuron that has no free neighbour.
  };

  explicit ChanceEvents(const TissueContext& context);
  void reset(const Commands& commands) {
    commands_ = commands;
    events_.clear();
  }

  void draw(const Cells& cells, const KernelRows& rows, Interval chunk, const RngKey& rngKey) {
    draw_(commands_, cells, rows, chunk, rngKey, events_);
  }

  /// Takes over the events of another that draws for the same commands.
  void absorb(ChanceEvents& other) {
    events_.insert(events_.end(), other.events_.begin(), other.events_.end());
    other.clear();
  }

  bool empty() const { return events_.empty(); }
  /// By neuron, command and occurrence.
  std::span<const Event> inOrder() {
    std::ranges::sort(events_);
    return events_;
  }
  void clear() { events_.clear(); }

 private:
  Commands commands_;
  std::vector<Event> events_;
  void (*draw_)(const Commands&, const Cells&, const KernelRows&, Interval, const RngKey&,
                std::vector<Event>&);
};

}  // namespace neurula
