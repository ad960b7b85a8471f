// All that the host tells the kernel, and all that it hears back.
#pragma once

#include "runtime/gpu/kernel/device_program.hpp"
#include "runtime/scoring/tally.hpp"
#include "runtime/tissue/growth_rules.hpp"
#include "runtime/tissue/rules.hpp"

namespace neurula::gpu {

/// Cells are numbered by birth, and sets of them are words of this many bits.
inline constexpr uint32_t kWordBits = 32;
constexpr uint32_t wordsFor(uint32_t cells) { return (cells + kWordBits - 1) / kWordBits; }

/// Where a `Plume` that lasts is in the tissue's tables. The default is that of a field with no emitter.
struct PlumeRows {
  uint32_t first = 0;
  uint32_t lastAge = 0;
  uint32_t singlePeaked = 0;
};

/// What the kernel needs of a `TissueContext`. The pointers are into the device's memory.
struct TissueData {
  uint32_t sensors, actuators;
  uint32_t periphery;  ///< Those and the reward sensor, and so the stem cell's id.
  // As in `Grid`:
  uint32_t interiorBegin, interiorEnd, extent;
  NeighbourOffsets neighbours;

  rules::Spread<float> spread;
  float emission, relaxation, maxWeight, threshold;

  const int16_t* occupants;  ///< By site, before the stem cell is placed.
  const uint16_t* homes;     ///< By founder.
  const PlumeRows* plumes;   ///< By site. Where none is on record, the default.
  const float* plumeLevels;  ///< Rows of `extent`. The first is all 0.
  const uint16_t* plumeUphill;
};

/// A field's levels are a plume's for as long as at most one cell emits it, and then an array of its own.
struct alignas(16) Field {
  uint16_t array = kNone;
  uint16_t solePeak = kNone;  ///< Once the early births are over, all its cones end here.
  uint32_t since = 0;         ///< The step in which its plume had age 0.
  uint32_t firstRow = 0, lastAge = 0;
};

struct alignas(4) Cone {
  uint16_t site;     ///< 0 where none is under way.
  uint16_t lastMet;  ///< Meeting the cell there again changes nothing.
};

/// How a life ended. In a launch's output, the errors of its cases follow it.
struct Report {
  Tally tally;
  ErrorTotals errors;
  uint32_t steps = 0;
  uint32_t cells = 0;
  uint32_t synapses = 0;
  uint32_t outgrown = 0;  ///< It needed more cells than the launch had room for, so the rest means nothing.
};

/// The part of an organism's state that is not in arrays.
struct Counters {
  Report report;
  uint32_t ownFields = 0;
  uint32_t earlyBirthsEnd = 0;  ///< The step after the last birth of a type that is not born late.
};

/// Where an array of `T` starts, in bytes from the start of an organism's memory.
template <class T>
struct ArrayOffset {
  uint32_t offset = 0;
};

/// One layout serves all the organisms of a launch, so the kernel has it as constants.
struct Layout {
  uint32_t capacity;  ///< In cells, and a whole number of words.
  uint32_t bytes;

#define NEURULA_PLACE(Type, name) ArrayOffset<Type> name;
  NEURULA_FOR_EACH_LIST(NEURULA_PLACE)
#undef NEURULA_PLACE
  ArrayOffset<Counters> counters;
  ArrayOffset<float> firstOutputs;
  ArrayOffset<Field> fieldStates;
  ArrayOffset<uint32_t> inheritedRows;  ///< By own field: the plume's row that it started from.
  ArrayOffset<float> levels;            ///< By own field, then by even or odd step, then by site.
  ArrayOffset<int16_t> occupants;       ///< By site.
  // By cell:
  ArrayOffset<float> rows;  ///< By row first.
  ArrayOffset<float> sent;
  ArrayOffset<uint16_t> homes, emitted;
  /// The id of a cell that is not a neuron. For a neuron, the stem cell's id plus the index of its type.
  ArrayOffset<uint16_t> cellTypes;
  ArrayOffset<uint8_t> isStale;
  ArrayOffset<Fertility> fertility;
  ArrayOffset<uint32_t> unspentKinds;
  ArrayOffset<Cone> coneStates;   ///< By kind first.
  ArrayOffset<uint32_t> sources;  ///< By word of the set first.
  // Sets of cells:
  ArrayOffset<uint32_t> senders;  ///< The active cells, and then those on each channel.
  ArrayOffset<uint32_t> mothers, wired;
};

/// A script is a tolerance for each actuator, and then a list of segments, each followed by its inputs and
/// its expected outputs.
struct Segment {
  static constexpr uint32_t kUnscoredSituation = ~uint32_t{0};

  uint32_t steps;  ///< 0 ends the script.
  uint32_t situation;
};

/// One life. The offsets are in words from the start of the launch's input.
struct Job {
  uint64_t seed;
  uint32_t program, script;
  uint32_t neuronCap;
};

struct Launch {
  TissueData tissue;
  Layout layout;
  uint32_t jobs;
  uint32_t firstJob;  ///< In words from the start of the input.
  uint32_t cases;     ///< How many errors by case each life reports.
  uint32_t plasticChannels;

  /// With its cases, and as much more as keeps the next report aligned.
  constexpr size_t bytesInReport() const {
    const size_t bytes = sizeof(Report) + cases * sizeof(MeanError);
    return (bytes + alignof(Report) - 1) / alignof(Report) * alignof(Report);
  }
  /// An organism's weights, by channel, source and target. They are too many to be part of its layout.
  constexpr size_t weights() const { return size_t{plasticChannels} * layout.capacity * layout.capacity; }
};

/// The memory that a team of threads works in.
struct TeamMemory {
  const uint32_t* input;
  std::byte* output;
  std::byte* arena;  ///< `Layout::bytes` of its own.
  float* weights;    ///< `Launch::weights` of its own.
};

}  // namespace neurula::gpu
