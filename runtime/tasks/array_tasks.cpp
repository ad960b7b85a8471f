#include "runtime/tasks/array_tasks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"

namespace neurula {
namespace {

/// A function with at most so many inputs is shown whole, and a sample of any other has as many rows.
constexpr uint32_t kMostInputsShownWhole = 4;
constexpr uint32_t kRowsInSample = 1U << kMostInputsShownWhole;

/// The bits of one array in a row. Rows that are drawn evenly would hardly ever be among the hard ones.
// clang-format off
enum class Bits : uint8_t {
  None, First, Last, One, Two, Half, OverHalf, AllButFirst, AllButLast, AllButOne, All, Even, Odd, Any,
  Same,      ///< Those of the array before it.
  Opposite,  ///< Their complement.
  Negated,   ///< The number that comes to 0 with them, by a carry that runs to the end.
};

constexpr auto kRowsOfOneArray = [] {
  using enum Bits;
  return std::array<Bits, kRowsInSample>{
      None, First, Last, One, Two, Half, OverHalf, AllButFirst, AllButLast, AllButOne, All, Even, Odd, Even, Odd, Any};
}();

/// Any arrays past the second take the two kinds in turn.
constexpr auto kRowsOfTwoArrays = [] {
  using enum Bits;
  return std::array<std::array<Bits, 2>, kRowsInSample>{{
      {None, None}, {All, All}, {All, None}, {None, All}, {All, First}, {First, All}, {One, Same}, {One, One},
      {AllButOne, First}, {Any, None}, {None, Any}, {Any, Same}, {Any, Opposite}, {Any, Negated}, {Any, Any},
      {Any, Any}}};
}();
// clang-format on

size_t countOnes(std::span<const float> bits) { return std::ranges::count(bits, 1.0F); }

/// `bits` start as zeros. `before` is the previous array, if there is one.
void drawBits(Bits kind, std::span<float> bits, std::span<const float> before, Random& random) {
  const size_t size = bits.size();
  const auto scatter = [&](size_t ones) {
    std::fill_n(bits.begin(), std::min(ones, size), 1.0F);
    random.shuffle(bits);
  };
  const auto toss = [&] { std::ranges::generate(bits, [&] { return static_cast<float>(random.below(2)); }); };
  const auto flip = [](float bit) { return 1 - bit; };
  switch (kind) {
    case Bits::None: break;
    case Bits::First: bits.front() = 1; break;
    case Bits::Last: bits.back() = 1; break;
    case Bits::One: scatter(1); break;
    case Bits::Two: scatter(2); break;
    case Bits::Half: scatter(size / 2); break;
    case Bits::OverHalf: scatter(size / 2 + 1); break;
    case Bits::AllButFirst: std::ranges::fill(bits.subspan(1), 1.0F); break;
    case Bits::AllButLast: std::ranges::fill(bits.first(size - 1), 1.0F); break;
    case Bits::AllButOne: scatter(size - 1); break;
    case Bits::All: std::ranges::fill(bits, 1.0F); break;
    case Bits::Even:
    case Bits::Odd:
      toss();
      if ((countOnes(bits) % 2 == 1) != (kind == Bits::Odd)) bits.front() = flip(bits.front());
      break;
    case Bits::Any: toss(); break;
    case Bits::Same: std::ranges::copy(before, bits.begin()); break;
    case Bits::Opposite: std::ranges::transform(before, bits.begin(), flip); break;
    case Bits::Negated: {
      const auto lowestOne = static_cast<size_t>(std::ranges::find(before, 1.0F) - before.begin());
      for (size_t i = lowestOne; i < size; ++i) bits[i] = i == lowestOne ? 1 : flip(before[i]);
      break;
    }
  }
}

void drawInputs(uint32_t row, std::span<float> inputs, uint32_t segments, Random& random) {
  std::span<const float> before;
  for (size_t array = 0; array * segments < inputs.size(); ++array) {
    const std::span<float> bits = inputs.subspan(array * segments, segments);
    drawBits(inputs.size() == segments ? kRowsOfOneArray[row] : kRowsOfTwoArrays[row][array % 2], bits,
             before, random);
    before = bits;
  }
}

/// The columns of a function's table, with no row yet.
Rows columnsOf(const ArrayFunction& function, uint32_t segments) {
  return {.sensors = function.sensorArrays * segments,
          .actuators = std::max(1U, function.actuatorArrays * segments),
          .segmentation = {segments, function.actuatorArrays == 0}};
}

uint32_t rowsInSample(uint32_t inputs) { return 1U << std::min(inputs, kMostInputsShownWhole); }

using BitsIn = std::span<const float>;
using BitsOut = std::span<float>;

void copyBits(BitsIn inputs, BitsOut outputs) { std::ranges::copy(inputs, outputs.begin()); }

void xorBits(BitsIn inputs, BitsOut outputs) {
  for (size_t i = 0; i < outputs.size(); ++i) outputs[i] = inputs[i] != inputs[outputs.size() + i] ? 1 : 0;
}

void addBits(BitsIn inputs, BitsOut outputs) {
  uint32_t sum = 0;
  for (size_t i = 0; i < outputs.size(); ++i) {
    sum = sum / 2 + static_cast<uint32_t>(inputs[i] + inputs[outputs.size() + i]);
    outputs[i] = static_cast<float>(sum % 2);
  }
}

void anyBit(BitsIn inputs, BitsOut outputs) { outputs[0] = countOnes(inputs) > 0 ? 1 : 0; }
void allBits(BitsIn inputs, BitsOut outputs) { outputs[0] = countOnes(inputs) == inputs.size() ? 1 : 0; }
void mostBits(BitsIn inputs, BitsOut outputs) { outputs[0] = 2 * countOnes(inputs) > inputs.size() ? 1 : 0; }
void parityOfBits(BitsIn inputs, BitsOut outputs) { outputs[0] = static_cast<float>(countOnes(inputs) % 2); }

struct BuiltInFunction {
  std::string_view name;
  uint32_t sensorArrays, actuatorArrays;
  void (*compute)(BitsIn, BitsOut);
  SignalPath path = SignalPath::AlongTissue;
};

constexpr auto kFunctions = std::to_array<BuiltInFunction>({
    {"copy-n", 1, 1, copyBits, SignalPath::WithinSegment},
    {"xor-n", 2, 1, xorBits, SignalPath::WithinSegment},
    {"adder-n", 2, 1, addBits},
    {"any-n", 1, 0, anyBit},
    {"all-n", 1, 0, allBits},
    {"majority-n", 1, 0, mostBits},
    {"parity-n", 1, 0, parityOfBits},
});

/// Shows a sample that the life's seed draws. Each kind of row is a situation.
class ArrayTask final : public TableTask {
 public:
  ArrayTask(const BuiltInFunction& builtIn, uint32_t segments, TableTiming timing)
      : TableTask(rowsInSample(builtIn.sensorArrays * segments), timing.forSegments(segments, builtIn.path)),
        builtIn_(builtIn),
        function_{builtIn.sensorArrays, builtIn.actuatorArrays, builtIn.compute},
        columns_(columnsOf(function_, segments)),
        givenTiming_(timing) {}

  uint32_t sensors() const override { return columns_.sensors; }
  uint32_t actuators() const override { return columns_.actuators; }
  Segmentation segmentation() const override { return columns_.segmentation; }
  std::shared_ptr<const Task> withSegments(uint32_t segments) const override {
    return std::make_shared<ArrayTask>(builtIn_, segments, givenTiming_);
  }

  void present(Agent& agent, uint64_t seed) const override {
    Random random(seed, Random::Purpose::Task);
    show(function_.sample(columns_.segmentation.segments, random), agent, random);
  }

  // What was left to its default stays unsaid, so that the file works at any size.
  std::string toToml() const override {
    return fmt::format("name = \"{}\"\n{}", builtIn_.name, timing().givenToToml());
  }

 private:
  const BuiltInFunction& builtIn_;
  ArrayFunction function_;
  Rows columns_;
  TableTiming givenTiming_;
};

}  // namespace

Rows ArrayFunction::sample(uint32_t segments, Random& random) const {
  Rows rows = columnsOf(*this, segments);
  const size_t width = rows.sensors + rows.actuators;
  rows.steps.assign(rowsInSample(rows.sensors), 1);
  rows.values.resize(rows.size() * width);
  for (uint32_t row = 0; row < rows.size(); ++row) {
    const std::span<float> values = std::span(rows.values).subspan(row * width, width);
    if (rows.sensors > kMostInputsShownWhole) {
      drawInputs(row, values.first(rows.sensors), segments, random);
    } else {
      for (uint32_t sensor = 0; sensor < rows.sensors; ++sensor)
        values[sensor] = static_cast<float>(row >> sensor & 1U);
    }
    compute(rows.inputs(row), values.last(rows.actuators));
  }
  return rows;
}

Rows ArrayFunction::table(uint32_t segments) const {
  Random random(segments, Random::Purpose::Task);
  Rows rows = sample(segments, random);
  if (rows.sensors <= kMostInputsShownWhole) return rows;
  const Rows more = sample(segments, random);
  rows.steps.insert(rows.steps.end(), more.steps.begin(), more.steps.end());
  rows.values.insert(rows.values.end(), more.values.begin(), more.values.end());
  return rows;
}

std::vector<std::string> arrayTaskNames() {
  std::vector<std::string> names;
  for (const BuiltInFunction& function : kFunctions) names.emplace_back(function.name);
  return names;
}

std::shared_ptr<const Task> makeArrayTask(std::string_view name, TableTiming timing) {
  for (const BuiltInFunction& function : kFunctions)
    if (equalsIgnoringCase(function.name, name))
      return std::make_shared<ArrayTask>(function, kDefaultSegments, timing);
  return nullptr;
}

}  // namespace neurula
