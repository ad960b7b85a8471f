#include "runtime/tables/pla_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "compiler/ir/operand.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

bool isOneOf(char symbol, std::string_view symbols) { return symbols.find(symbol) != std::string_view::npos; }

/// Takes the next word of a line, and gives an empty span at its end or its comment.
Span takePlaWord(const Source& source, Span& rest) {
  const auto isGap = [&] { return isOneOf(source.text()[rest.begin], " \t|"); };
  while (!rest.empty() && isGap()) ++rest.begin;
  const uint32_t begin = rest.begin;
  while (!rest.empty() && !isGap() && source.text()[rest.begin] != '#') ++rest.begin;
  return {begin, rest.begin};
}

class PlaReader {
 public:
  explicit PlaReader(const Source& source) : source_(source) {}

  Rows read(const PortNames& sensors, const PortNames& actuators) && {
    for (uint32_t line = 0; line < source_.lineCount(); ++line) readLine(source_.line(line));
    requireWholeCube();
    if (inputs_.count == 0 || outputs_.count == 0)
      fail(source_.line(0), "a PLA file needs both `.i` and `.o`");
    if (promisedCubes_ && *promisedCubes_ != cubes_.size())
      fail(promise_, fmt::format("the file has {}", counted(cubes_.size(), "cube")),
           "if none is missing, correct this number");
    return toRows(placesOf(inputs_, sensors, "sensor"), placesOf(outputs_, actuators, "actuator"));
  }

 private:
  /// The sets in which a cube can put an output. `.type` says which of them a file lists.
  enum Set : uint8_t { kOn = 1, kOff = 2, kDontCare = 4 };

  static constexpr uint32_t kMostInputs = 20;
  static constexpr uint64_t kMostTableValues = kScheduleLimitInMiB << 19;
  static constexpr uint64_t kMostCoveredOutputs = uint64_t{1} << 30;

  /// The inputs or the outputs.
  struct Side {
    uint32_t count = 0;
    Span declaration;
    std::vector<Span> labels;
  };

  /// The rows whose inputs are `ones`, with any value in the bits of `free`.
  struct Cube {
    Span firstLine;
    uint32_t ones = 0;
    uint32_t free = 0;
  };

  [[noreturn]] void fail(Span span, std::string_view message, std::string_view hint = {}) const {
    throw Error(source_, span, message, hint);
  }

  void readLine(Span line) {
    Span rest = line;
    const Span first = takePlaWord(source_, rest);
    if (first.empty()) return;
    const std::string_view word = source_.text(first);
    if (hasEnded_) fail(line, "this stands after the end of the table");
    if (word.starts_with('.')) return readKeyword(first, rest);
    const bool isTitle = keywords_.empty() && word.find_first_not_of("01-") != std::string_view::npos;
    if (!isTitle) readCubeLine(line);
  }

  void readKeyword(Span word, Span rest) {
    requireWholeCube();
    std::string keyword(source_.text(word));
    std::ranges::transform(keyword, keyword.begin(), toLower);
    if (!keywords_.insert(keyword).second) fail(word, fmt::format("{} is there twice", quote(keyword)));

    if (keyword == ".i") {
      readCount(inputs_, rest, kMostInputs, "input");
    } else if (keyword == ".o") {
      readCount(outputs_, rest, ir::kMaxSubstrateIndex + 1, "output");
    } else if (keyword == ".ilb" || keyword == ".ob") {
      Side& side = keyword == ".ob" ? outputs_ : inputs_;
      for (Span label;
           !(label = takePlaWord(source_, rest)).empty() && side.labels.size() <= ir::kMaxSubstrateIndex + 1;)
        side.labels.push_back(label);
    } else if (keyword == ".p") {
      promise_ = takePlaWord(source_, rest);
      promisedCubes_ = numberAt(promise_);
    } else if (keyword == ".type") {
      readType(takePlaWord(source_, rest));
    } else if (keyword == ".e" || keyword == ".end") {
      hasEnded_ = true;
    } else if (keyword != ".phase" && keyword != ".pair") {  // These two only advise a minimiser.
      fail(word, fmt::format("a truth table cannot have {}", quote(keyword)),
           "it may have .i, .o, .ilb, .ob, .p, .type and .e, with inputs that are 0, 1 or -");
    }
  }

  uint64_t numberAt(Span word) const {
    const std::optional<uint64_t> number = parseNumber<uint64_t>(source_.text(word));
    if (!number) fail(word, "expected a whole number");
    return *number;
  }

  void readCount(Side& side, Span rest, uint32_t most, std::string_view noun) {
    side.declaration = takePlaWord(source_, rest);
    const uint64_t count = numberAt(side.declaration);
    if (count == 0 || count > most)
      fail(side.declaration, fmt::format("a PLA file may have from 1 to {}", counted(most, noun)));
    side.count = static_cast<uint32_t>(count);
    if (uint64_t{inputs_.count + outputs_.count} << inputs_.count > kMostTableValues)
      fail(side.declaration, fmt::format("the rows pass the limit of {}", counted(kMostTableValues, "value")),
           "there is a row for each combination of inputs");
  }

  void readType(Span word) {
    constexpr std::array<std::pair<std::string_view, uint8_t>, 6> kTypes{{{"f", kOn},
                                                                          {"r", kOff},
                                                                          {"fd", kOn | kDontCare},
                                                                          {"fr", kOn | kOff},
                                                                          {"dr", kDontCare | kOff},
                                                                          {"fdr", kOn | kDontCare | kOff}}};
    const auto* type = std::ranges::find_if(
        kTypes, [&](const auto& each) { return equalsIgnoringCase(each.first, source_.text(word)); });
    if (type == kTypes.end()) fail(word, "expected a type", "give f, r, fd, fr, dr or fdr");
    listedSets_ = type->second;
  }

  /// A long cube may go on over several lines.
  void readCubeLine(Span line) {
    if (inputs_.count == 0 || outputs_.count == 0)
      fail(line, "`.i` and `.o` must come before the first cube");
    if (symbols_ == 0) cubes_.push_back({line});
    const uint32_t width = inputs_.count + outputs_.count;
    for (Span word; !(word = takePlaWord(source_, line)).empty();) {
      for (uint32_t offset = word.begin; offset < word.end; ++offset) {
        if (symbols_ == width) failOnLength();
        readSymbol(offset);
      }
    }
    if (symbols_ < width) return;
    symbols_ = 0;
    coveredOutputs_ += uint64_t{outputs_.count} << std::popcount(cubes_.back().free);
    if (coveredOutputs_ > kMostCoveredOutputs)
      fail(cubes_.back().firstLine,
           fmt::format("the cubes pass the limit of {}, counted for each row that they cover",
                       counted(kMostCoveredOutputs, "output")));
  }

  /// The format also allows 2 for `-`, and in an output 4 for `1` and 3 for `~`.
  void readSymbol(uint32_t offset) {
    const bool isInput = symbols_++ < inputs_.count;
    const char symbol = source_.text()[offset];
    if (!isOneOf(symbol, isInput ? "01-2" : "01-2~34"))
      fail({offset, offset + 1}, isInput ? "an input must be 0, 1 or -" : "an output must be 0, 1, - or ~");
    const bool isOne = symbol == '1' || symbol == '4';
    const bool isFree = symbol == '-' || symbol == '2';
    if (isInput) {
      Cube& cube = cubes_.back();
      cube.ones = cube.ones << 1 | (isOne ? 1 : 0);
      cube.free = cube.free << 1 | (isFree ? 1 : 0);
    } else {
      marks_.push_back((isOne ? kOn : 0) | (symbol == '0' ? kOff : 0) | (isFree ? kDontCare : 0));
    }
  }

  [[noreturn]] void failOnLength() const {
    fail(cubes_.back().firstLine, fmt::format("a cube must have {} and {}", counted(inputs_.count, "input"),
                                              counted(outputs_.count, "output")));
  }

  void requireWholeCube() const {
    if (symbols_ > 0) failOnLength();
  }

  /// For each column of a side, the index of its sensor or actuator.
  std::vector<uint32_t> placesOf(const Side& side, const PortNames& names, std::string_view noun) const {
    if (!side.labels.empty() && side.labels.size() != side.count)
      fail(side.labels.back(), fmt::format("there must be {}", counted(side.count, "label")));
    if (names && names->size() != side.count)
      fail(side.declaration, fmt::format("the world has {}", counted(names->size(), noun)));
    std::vector<uint32_t> inOrder(side.count);
    std::iota(inOrder.begin(), inOrder.end(), 0);
    if (!names || side.labels.empty()) return inOrder;

    std::vector<uint32_t> byName;
    for (const Span label : side.labels) {
      const auto name = std::ranges::find_if(
          *names, [&](const std::string& each) { return equalsIgnoringCase(each, source_.text(label)); });
      byName.push_back(static_cast<uint32_t>(name - names->begin()));
    }
    if (std::ranges::is_permutation(byName, inOrder)) return byName;
    for (const uint32_t column : inOrder)
      if (byName[column] != column && byName[column] != side.count)
        fail(side.labels[column], fmt::format("the world has this {} in another place", noun),
             "give every column one of the world's names, or none");
    return inOrder;
  }

  /// By row and then by output, the sets that the cubes have put it in.
  std::vector<uint8_t> expandCubes() const {
    std::vector<uint8_t> sets(size_t{outputs_.count} << inputs_.count);
    for (size_t index = 0; index < cubes_.size(); ++index) {
      const auto [firstLine, ones, free] = cubes_[index];
      uint32_t chosen = 0;
      do {
        for (size_t output = 0; output < outputs_.count; ++output) {
          uint8_t& set = sets[size_t{ones | chosen} * outputs_.count + output];
          set |= marks_[index * outputs_.count + output] & listedSets_;
          if ((set & kOn) != 0 && (set & kOff) != 0)
            fail(firstLine,
                 fmt::format("this cube and an earlier one make output {} both 0 and 1 for {:0{}b}",
                             output + 1, ones | chosen, inputs_.count));
        }
        chosen = (chosen - free) & free;  // The next subset of the free bits.
      } while (chosen != 0);
    }
    return sets;
  }

  /// What no cube lists is in the set that the file's type leaves out.
  float targetOf(uint8_t sets) const {
    if (sets == 0) sets = ~listedSets_;
    if ((sets & (kOn | kOff)) == 0 || (sets & listedSets_ & kDontCare) != 0) return kUnscored;
    return (sets & kOn) != 0 ? 1 : 0;
  }

  Rows toRows(std::span<const uint32_t> sensors, std::span<const uint32_t> actuators) const {
    const std::vector<uint8_t> sets = expandCubes();
    Rows rows{.sensors = inputs_.count, .actuators = outputs_.count};
    std::vector<float> values(rows.sensors + rows.actuators);
    for (size_t row = 0; row < size_t{1} << rows.sensors; ++row) {
      for (uint32_t input = 0; input < rows.sensors; ++input)
        values[sensors[input]] = static_cast<float>(row >> (rows.sensors - 1 - input) & 1);
      for (uint32_t output = 0; output < rows.actuators; ++output)
        values[rows.sensors + actuators[output]] = targetOf(sets[row * rows.actuators + output]);
      if (std::all_of(values.begin() + rows.sensors, values.end(),
                      [](float value) { return std::isnan(value); }))
        continue;
      rows.steps.push_back(1);
      rows.values.insert(rows.values.end(), values.begin(), values.end());
    }
    if (rows.size() == 0) fail(outputs_.declaration, "no output is 0 or 1 for any inputs");
    return rows;
  }

  const Source& source_;
  std::set<std::string> keywords_;  ///< Those that have been read.
  Side inputs_, outputs_;
  uint8_t listedSets_ = kOn | kDontCare;
  std::optional<uint64_t> promisedCubes_;
  Span promise_;
  bool hasEnded_ = false;

  std::vector<Cube> cubes_;
  std::vector<uint8_t> marks_;  ///< By cube and then by output, the set that its symbol stands for.
  uint32_t symbols_ = 0;        ///< How many of the last cube's have been read, or 0 once it is whole.
  uint64_t coveredOutputs_ = 0;
};

}  // namespace

bool isPla(const Source& source) {
  constexpr uint32_t kMostLinesAboveCounts = 100;
  for (uint32_t line = 0, others = 0; line < source.lineCount() && others < kMostLinesAboveCounts; ++line) {
    Span rest = source.line(line);
    const std::string_view word = source.text(takePlaWord(source, rest));
    for (const std::string_view keyword : {".i", ".o", ".mv"})
      if (equalsIgnoringCase(word, keyword)) return true;
    others += word.empty() ? 0 : 1;
  }
  return false;
}

Rows readPla(const Source& source, const PortNames& sensors, const PortNames& actuators) {
  return PlaReader(source).read(sensors, actuators);
}

}  // namespace neurula
