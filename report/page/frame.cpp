#include "report/page/frame.hpp"

#include <fmt/compile.h>

#include <cmath>

#include "runtime/lattice/wiring.hpp"

namespace neurula::page {
namespace {

constexpr size_t kMostNeurons = 400;
constexpr size_t kMostValues = 20'000;
constexpr size_t kMostSynapses = 2500;
constexpr size_t kMostCones = 1000;
constexpr size_t kMostProjections = 2000;

constexpr size_t strideFor(size_t count, size_t most) {
  return std::max<size_t>(1, (count + most - 1) / most);
}

/// 0 for none, and 1 to 99 over the four decades below 1.
long shadeOf(float level) {
  return level == 0 ? 0 : std::max(1L, std::lround(99 + 24.5F * std::log10(level)));
}

class FrameWriter {
 public:
  FrameWriter(Inspection& inspection, const Sampling& sampling)
      : inspection_(inspection),
        sampling_(sampling),
        size_(inspection.world().tissue.size),
        state_(inspection.organism().state()),
        cells_(state_.snapshot.cells),
        occupants_(size_.sites(), nullptr) {
    for (const Snapshot::Cell& cell : cells_)
      occupants_[cell.position.y * size_.width + cell.position.x] = &cell;
    const size_t values = sampling.genes + sampling.heatMaps;
    idStride_ = std::bit_ceil(strideFor(cells_.size(), std::min(kMostNeurons, kMostValues / values)));
  }

  std::string write() && {
    const Organism& organism = inspection_.organism();
    print(R"({{"step":{},"neurons":{},"synapses":{})", int64_t{organism.age()} - 1, organism.neurons(),
          organism.synapses());
    writeRasters();
    writeCells();
    writeSynapses();
    list(R"(,"cones":)", state_.cones, strideFor(state_.cones.size(), kMostCones),
         [&](const OrganismState::Cone& cone) {
           const Position home = cell(cone.owner).position;
           print("[{},{},{},{},{}]", cone.command.op == ir::Op::Gra ? 1 : 0, home.x, home.y, cone.position.x,
                 cone.position.y);
         });
    json_ += '}';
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

  template <class Value>
  void raster(std::string_view before, uint32_t stride, Value valueAt) {
    json_.append(before) += '[';
    for (uint32_t y = 0; y < size_.height; y += stride)
      for (uint32_t x = 0; x < size_.width; x += stride)
        json_.append(fmt::format_int(valueAt(y * size_.width + x)).c_str()) += ',';
    json_.back() = ']';
  }

  void number(std::optional<float> value) {
    if (!value || *value == 0) return void(json_ += value ? "0" : "null");
    fmt::format_to(std::back_inserter(json_), FMT_COMPILE("{:.4g}"), *value);
  }

  const Snapshot::Cell& cell(CellId id) const { return cells_[state_.snapshot.indexOf(id)]; }
  ptrdiff_t indexOf(ir::Operand substrate) const {
    return std::ranges::lower_bound(inspection_.substrates(), substrate) - inspection_.substrates().begin();
  }
  bool isDetailed(const Snapshot::Cell& each) const {
    return each.id % idStride_ == 0 ||
           (!each.type.is(ir::kNeuronTypes) && each.type.index() < Sampling::kMostPorts);
  }

  void writeRasters() {
    raster(R"(,"types":)", sampling_.cellStride,
           [&](size_t site) { return occupants_[site] == nullptr ? -1 : indexOf(occupants_[site]->type); });
    raster(R"(,"activations":)", sampling_.cellStride, [&](size_t site) {
      return occupants_[site] == nullptr ? 0 : std::lround(9 * occupants_[site]->activation);
    });
    list(R"(,"heat":)", std::views::iota(0U, sampling_.heatMaps), 1, [&](uint32_t index) {
      const auto field = std::ranges::find(state_.fields, inspection_.substrates()[index],
                                           &OrganismState::Levels::substrate);
      raster("", sampling_.heatStride, [&](size_t site) {
        if (field != state_.fields.end()) return shadeOf(field->values[site]);
        return occupants_[site] == nullptr
                   ? 0
                   : shadeOf(inspection_.level(index, occupants_[site]->id).value_or(0));
      });
    });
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
  std::vector<const Snapshot::Cell*> occupants_;  ///< By site, row after row.
  size_t idStride_;
  std::string json_;
};

}  // namespace

Sampling::Sampling(const Inspection& inspection)
    : genes(std::min<size_t>(GenomeText::kMostGenes, inspection.activity().records().size())),
      heatMaps(std::min<size_t>(kMostHeatMaps, inspection.substrates().size())) {
  const Size size = inspection.world().tissue.size;
  cellStride = strideFor(std::max(size.width, size.height), 128);
  heatStride = strideFor(std::max(size.width, size.height), 64);
}

std::string drawFrame(Inspection& inspection, const Sampling& sampling) {
  return FrameWriter(inspection, sampling).write();
}

}  // namespace neurula::page
