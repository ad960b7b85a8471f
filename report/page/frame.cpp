#include "report/page/frame.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "report/page/raster.hpp"
#include "runtime/lattice/wiring.hpp"

namespace neurula::page {
namespace {

constexpr size_t kMostNeurons = 400;
constexpr size_t kMostValues = 20'000;
constexpr size_t kMostSynapses = 2500;
constexpr size_t kMostCones = 1000;
constexpr size_t kMostProjections = 2000;
constexpr size_t kMostCellBlocks = size_t{256} * 256;
constexpr size_t kMostHeatBlocks = 90'000;  ///< In all the heat maps together.

constexpr size_t strideFor(size_t count, size_t most) {
  return std::max<size_t>(1, (count + most - 1) / most);
}

class FrameWriter {
 public:
  FrameWriter(Inspection& inspection, const Sampling& sampling)
      : inspection_(inspection),
        sampling_(sampling),
        size_(inspection.world().tissue.size),
        state_(inspection.organism().state()),
        cells_(state_.snapshot.cells),
        periphery_(cells_.size() - inspection.organism().neurons()) {
    const size_t values = sampling.genes + sampling.heatMaps;
    idStride_ =
        std::bit_ceil(strideFor(periphery_ <= kMostNeurons ? cells_.size() - periphery_ : cells_.size(),
                                std::min(kMostNeurons, kMostValues / values)));
  }

  std::string write() && {
    const Organism& organism = inspection_.organism();
    print(R"("step":{},"neurons":{},"synapses":{},"isSample":{})", int64_t{organism.age()} - 1,
          organism.neurons(), organism.synapses(), idStride_ > 1);
    writeOccupants();
    list(R"(,"heat":)", std::views::iota(0U, sampling_.heatMaps), 1,
         [&](uint32_t index) { heatOf(index).appendTo(json_); });
    writeCells();
    writeSynapses();
    list(R"(,"cones":)", state_.cones, strideFor(state_.cones.size(), kMostCones),
         [&](const OrganismState::Cone& cone) {
           const Position home = cell(cone.owner).position;
           print("[{},{},{},{},{}]", cone.command.op == ir::Op::Gra ? 1 : 0, home.x, home.y, cone.position.x,
                 cone.position.y);
         });
    return std::move(json_);
  }

 private:
  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(std::back_inserter(json_), format, std::forward<Arguments>(arguments)...);
  }

  /// Every nth element of a range, as an array.
  template <class Range, class Writer>
  void list(std::string_view before, Range&& range, size_t stride, Writer writeOne) {
    json_.append(before) += '[';
    for (size_t index = 0; const auto& element : range) {
      if (index++ % stride != 0) continue;
      if (index > 1) json_ += ',';
      writeOne(element);
    }
    json_ += ']';
  }

  void number(std::optional<float> value) {
    if (!value || *value == 0) return void(json_ += value ? "0" : "null");
    fmt::format_to(std::back_inserter(json_), FMT_COMPILE("{:.4g}"), *value);
  }

  const Snapshot::Cell& cell(CellId id) const { return cells_[state_.snapshot.indexOf(id)]; }
  ptrdiff_t indexOf(ir::Operand substrate) const { return indexOfSubstrate(inspection_, substrate); }
  bool isDetailed(const Snapshot::Cell& each) const {
    return each.id % idStride_ == 0 || (!each.type.is(ir::kNeuronTypes) && periphery_ <= kMostNeurons);
  }

  void writeOccupants() {
    Raster occupants(size_, sampling_.cellStride);
    for (const Snapshot::Cell& each : cells_)
      occupants.raise(each.position, 10 * (indexOf(each.type) + 1) + std::lround(9 * each.activation));
    json_ += R"(,"occupants":)";
    occupants.appendTo(json_);
  }

  /// A substrate's field, or else its level in each neuron.
  Raster heatOf(uint32_t substrate) const {
    Raster heat(size_, sampling_.heatStride);
    const auto field = std::ranges::find(state_.fields, inspection_.substrates()[substrate],
                                         &OrganismState::Levels::substrate);
    if (field == state_.fields.end()) {
      for (const Snapshot::Cell& each : cells_)
        heat.raise(each.position, encodeLevel(inspection_.level(substrate, each.id).value_or(0)));
      return heat;
    }
    for (uint32_t site = 0; site < size_.sites(); ++site)
      if (const float level = field->values[site]; level > 0)
        heat.raise({site % size_.width, site / size_.width}, encodeLevel(level));
    return heat;
  }

  void writeCells() {
    const auto detailed = [&](const Snapshot::Cell& each) { return isDetailed(each); };
    list(R"(,"cells":)", cells_ | std::views::filter(detailed), 1, [&](const Snapshot::Cell& each) {
      print(R"({{"id":{},"x":{},"y":{},"type":{},"sends":{},"activation":{:.4g})", each.id, each.position.x,
            each.position.y, indexOf(each.type), indexOf(state_.transmitters[&each - cells_.data()]),
            each.activation);
      if (const auto birth = inspection_.activity().birthOf(each.id))
        print(R"(,"birth":{{"mother":{},"step":{},"gene":{}}})", birth->mother, birth->step, birth->gene);
      if (inspection_.level(0, each.id)) {
        list(R"(,"levels":)", std::views::iota(0U, sampling_.heatMaps), 1,
             [&](uint32_t index) { number(inspection_.level(index, each.id)); });
        list(R"(,"genes":)", std::views::iota(0U, sampling_.genes), 1,
             [&](uint32_t gene) { number(inspection_.activity().value(gene, each.id)); });
      }
      json_ += '}';
    });
  }

  void writeSynapses() {
    std::vector<Synapses::Synapse> shown;
    std::ranges::copy_if(state_.snapshot.synapses, std::back_inserter(shown),
                         [&](const Synapses::Synapse& synapse) { return isDetailed(cell(synapse.to)); });
    list(R"(,"links":)", shown, strideFor(shown.size(), kMostSynapses),
         [&](const Synapses::Synapse& synapse) {
           const Snapshot::Cell& source = cell(synapse.from);
           print("[{},{},{:.4g},{},{},{}]", synapse.from, synapse.to, synapse.weight, indexOf(source.type),
                 source.position.x, source.position.y);
         });
    const auto wiring = wiringByType(state_.snapshot);
    list(R"(,"wiring":)", wiring, strideFor(wiring.size(), kMostProjections), [&](const auto& entry) {
      print("[{},{},{}]", indexOf(entry.first.first), indexOf(entry.first.second), entry.second.synapses);
    });
  }

  Inspection& inspection_;
  const Sampling& sampling_;
  Size size_;
  OrganismState state_;
  const std::vector<Snapshot::Cell>& cells_;
  size_t periphery_;  ///< How many of the cells are not neurons.
  size_t idStride_;
  std::string json_;
};

}  // namespace

Sampling::Sampling(const Inspection& inspection)
    : genes(std::min<size_t>(GenomeText::kMostGenes, inspection.activity().records().size())),
      heatMaps(std::min<size_t>(kMostHeatMaps, inspection.substrates().size())) {
  const Size size = inspection.world().tissue.size;
  cellStride = Raster::strideFor(size, kMostCellBlocks);
  heatStride = Raster::strideFor(size, kMostHeatBlocks / heatMaps);
}

ptrdiff_t indexOfSubstrate(const Inspection& inspection, ir::Operand substrate) {
  return std::ranges::lower_bound(inspection.substrates(), substrate) - inspection.substrates().begin();
}

std::string drawFrame(Inspection& inspection, const Sampling& sampling) {
  return FrameWriter(inspection, sampling).write();
}

}  // namespace neurula::page
