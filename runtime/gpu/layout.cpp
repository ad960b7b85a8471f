#include "runtime/gpu/layout.hpp"

namespace neurula::gpu {

Shape covering(const Shape& a, const Shape& b) {
  return {
#define NEURULA_LONGER(Type, name) std::max(a.name, b.name),
      NEURULA_FOR_EACH_LIST(NEURULA_LONGER)
#undef NEURULA_LONGER
          std::max(a.rows, b.rows),
      std::max(a.ownFields, b.ownFields), std::max(a.plasticChannels, b.plasticChannels)};
}

Layout layOut(const Shape& shape, const TissueData& tissue, uint32_t capacity) {
  constexpr uint32_t kAlignment = 16;
  Layout layout{capacity, 0};
  const auto reserve = [&]<class T>(ArrayOffset<T>& place, uint32_t count) {
    place.offset = layout.bytes;
    layout.bytes += (count * sizeof(T) + kAlignment - 1) / kAlignment * kAlignment;
  };
  const uint32_t words = wordsFor(capacity);

  reserve(layout.rows, shape.rows * capacity);
#define NEURULA_RESERVE(Type, name) reserve(layout.name, shape.name);
  NEURULA_FOR_EACH_LIST(NEURULA_RESERVE)
#undef NEURULA_RESERVE
  reserve(layout.counters, 1);
  reserve(layout.firstOutputs, tissue.actuators);
  reserve(layout.fieldStates, shape.fields);
  reserve(layout.inheritedRows, shape.ownFields);
  reserve(layout.levels, 2 * shape.ownFields * tissue.interiorEnd + tissue.interiorBegin);
  reserve(layout.occupants, tissue.extent);
  reserve(layout.sent, capacity);
  reserve(layout.homes, capacity);
  reserve(layout.emitted, capacity);
  reserve(layout.cellTypes, capacity);
  reserve(layout.isStale, capacity);
  reserve(layout.fertility, capacity);
  reserve(layout.unspentKinds, capacity);
  reserve(layout.coneStates, shape.cones * capacity);
  reserve(layout.sources, words * capacity);
  reserve(layout.senders, (1 + shape.channels) * words);
  reserve(layout.mothers, words);
  reserve(layout.wired, words);
  return layout;
}

}  // namespace neurula::gpu
