#include "runtime/tables/rows_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <set>

#include "compiler/ir/operand.hpp"
#include "runtime/tables/csv.hpp"
#include "runtime/tables/pla_reader.hpp"
#include "runtime/tasks/ports.hpp"
#include "support/error.hpp"
#include "support/numbers.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

using ir::Kind;

/// A sensor's type, an actuator's type, or nothing for `steps`. Once the header is read, its index counts
/// cells.
using Column = ir::Operand;
constexpr Column kStepsColumn;

constexpr uint32_t kMostLinesAboveHeader = 100;
/// As many as the largest file has if no cell is left out.
constexpr size_t kMostValues = kScheduleLimitInMiB << 19;

bool isBlank(std::span<const std::string> cells) { return std::ranges::all_of(cells, &std::string::empty); }

/// Whether a cell is empty, or has what R, pandas, a spreadsheet or a database writes for a missing value.
bool isMissing(std::string_view cell) {
  constexpr std::array<std::string_view, 9> kMarks{"",    "NA",   "N/A",  "#N/A", "<NA>",
                                                   "NaN", "-NaN", "null", "None"};
  return std::ranges::any_of(kMarks, [&](std::string_view mark) { return equalsIgnoringCase(cell, mark); });
}

/// A number as `parseFloat` takes it, from a cell that may have a plus sign, a decimal comma, or a truth
/// value.
std::string plainNumber(std::string_view cell) {
  if (equalsIgnoringCase(cell, "true")) return "1";
  if (equalsIgnoringCase(cell, "false")) return "0";
  std::string plain(cell.substr(cell.starts_with('+') ? 1 : 0));
  std::ranges::replace(plain, ',', '.');
  return plain;
}

std::optional<float> levelIn(std::string_view cell) {
  const std::optional<float> level = parseLevel(cell);
  return level ? level : parseLevel(plainNumber(cell));
}

/// Whether cells that stand above the header are values and no title: all numbers, and not one such as a
/// year.
bool looksLikeRow(std::span<const std::string> cells) {
  size_t numbers = 0;
  bool hasLevel = false;
  for (const std::string& cell : cells) {
    if (isMissing(cell)) continue;
    if (!parseFloat(plainNumber(cell))) return false;
    ++numbers;
    hasLevel = hasLevel || levelIn(cell);
  }
  return numbers > 1 || hasLevel;
}

/// The words of a heading, which spaces or line breaks separate, with `glue` between them.
std::string joinWords(std::string_view heading, std::string_view glue) {
  std::string joined;
  bool afterGap = false;
  for (const char c : heading) {
    const bool isGap = c == ' ' || c == '\n';
    if (!isGap) joined.append(afterGap && !joined.empty() ? glue : "").push_back(c);
    afterGap = isGap;
  }
  return joined;
}

/// Whether a heading is none, or what pandas puts in the place of none.
bool isUnnamed(std::string_view heading) { return heading.empty() || heading.starts_with("Unnamed: "); }

class RowsReader {
 public:
  RowsReader(const Source& source, RowsKind kind, const PortNames& sensors, const PortNames& actuators)
      : source_(source), csv_(source), kind_(kind), sensors_(sensors), actuators_(actuators) {}

  Rows read() && {
    const uint32_t header = findHeader();
    readHeader(header);
    const uint32_t firstRow = csv_.nextLine();
    refuseRowsAbove(header);
    for (uint32_t line = firstRow; line < source_.lineCount(); line = csv_.nextLine()) readRow(line);
    if (rows_.size() == 0) throw Error(source_, source_.line(header), "there are no rows under this header");
    refuseLevelsAsIndex(header);
    return std::move(rows_);
  }

 private:
  const PortNames& namesOf(Kind kind) const { return kind == Kind::SensorType ? sensors_ : actuators_; }

  std::optional<Column> columnNamed(std::string_view name) const {
    if (equalsIgnoringCase(name, "steps")) return kStepsColumn;
    const std::optional<ir::SubstrateName> substrate = ir::parseSubstrate(name);
    for (const Kind kind : {Kind::SensorType, Kind::ActuatorType}) {
      if (substrate && !substrate->overLimit && substrate->substrate.is(kind)) return substrate->substrate;
      const PortNames& names = namesOf(kind);
      for (uint32_t index = 0; names && index < names->size(); ++index)
        if (equalsIgnoringCase((*names)[index], name)) return Column(kind, index);
    }
    return std::nullopt;
  }

  /// `Door bell`, on one line or wrapped, is `door_bell` or else `doorbell`.
  std::optional<Column> recognise(std::string_view heading) const {
    heading = CellName::parse(heading).type;
    const std::optional<Column> column = columnNamed(joinWords(heading, "_"));
    return column ? column : columnNamed(joinWords(heading, ""));
  }

  /// The header is the line that names the most columns, under the separator that makes it do so.
  uint32_t findHeader() {
    std::optional<uint32_t> header;
    ptrdiff_t most = 0;
    uint32_t looked = 0;
    for (uint32_t line = 0; line < source_.lineCount() && looked < kMostLinesAboveHeader; ++line) {
      if (source_.line(line).empty()) continue;
      ++looked;
      for (const char separator : {',', ';', '\t'}) {
        const auto known = std::ranges::count_if(
            csv_.read(line, separator), [&](const auto& cell) { return recognise(cell).has_value(); });
        if (known <= most) continue;
        most = known;
        header = line;
        separator_ = separator;
      }
    }
    if (header) return *header;
    if (source_.text().find('\0') != std::string_view::npos)
      throw Error(source_, {}, "this is not UTF-8 text", "save it as CSV in UTF-8");
    throw Error(source_, source_.line(0), "no line is a header that names the columns",
                "name them `spt0`, `spt1`, ... and `apt0`, ..., or as the world does, with commas between");
  }

  [[noreturn]] void fail(size_t cell, std::string_view message, std::string_view hint = {}) const {
    throw Error(source_, csv_.spanOf(cell), message, hint);
  }

  std::span<const std::string> readRecord(uint32_t line) {
    const std::span<const std::string> cells = csv_.read(line, separator_);
    if (csv_.hasOpenQuote()) throw Error(source_, source_.line(line), "a quote in this row is never closed");
    return cells;
  }

  void refuseRowsAbove(uint32_t header) {
    for (uint32_t line = 0; line < header; ++line) {
      const std::span<const std::string> cells = csv_.read(line, separator_);
      if (!looksLikeRow(cells.subspan(std::min(indexColumns_, cells.size())))) continue;
      throw Error(
          source_, source_.line(line),
          fmt::format("this row of values stands above the header, which is on line {}", lineNumber(header)),
          "move the header above every row");
    }
  }

  /// An index tells rows apart. An unnamed column of levels that repeat is an input that has lost its name.
  void refuseLevelsAsIndex(uint32_t header) {
    if (indexLevels_.size() != rows_.size()) return;
    std::ranges::sort(indexLevels_);
    if (std::ranges::adjacent_find(indexLevels_) == indexLevels_.end()) return;
    const uint32_t start = source_.line(header).begin;
    throw Error(source_, {start, start}, "the first column has values from 0 to 1, but no name",
                "name it if it is a sensor or an actuator, and otherwise remove it");
  }

  uint32_t lineNumber(uint32_t line) const { return firstLineNumber_ + line; }

  std::vector<std::string> expectedNames() const {
    std::vector<std::string> names = sensors_.value_or(std::vector<std::string>{"spt0", "spt1"});
    std::ranges::copy(actuators_.value_or(std::vector<std::string>{"apt0"}), std::back_inserter(names));
    if (kind_ == RowsKind::Schedule) names.emplace_back("steps");
    return names;
  }

  Column readColumn(size_t cell, const std::string& name) const {
    const std::optional<Column> column = recognise(name);
    if (!column) fail(cell, fmt::format("unknown column {}", quote(name)), suggestion(name, expectedNames()));
    if (*column == kStepsColumn) {
      if (kind_ == RowsKind::TruthTable)
        fail(cell, "a truth table has no `steps` column", "give this file as a schedule");
    } else if (const PortNames& names = namesOf(column->kind()); names && column->index() >= names->size()) {
      fail(cell, fmt::format("there is no {}: the world has {}", quote(name),
                             counted(names->size(), column->is(Kind::SensorType) ? "sensor" : "actuator")));
    }
    return *column;
  }

  void readHeader(uint32_t line) {
    std::ranges::copy(readRecord(line), std::back_inserter(headings_));
    indexColumns_ = std::ranges::find_if_not(headings_, isUnnamed) - headings_.begin();
    rows_.sensors = sensors_ ? sensors_->size() : 0;
    rows_.actuators = actuators_ ? actuators_->size() : 0;
    for (size_t cell = 0; cell < headings_.size(); ++cell) {
      columns_.emplace_back();
      if (isUnnamed(headings_[cell])) continue;
      const Column column = columns_.back().emplace(readColumn(cell, headings_[cell]));
      if (column.is(Kind::SensorType)) rows_.sensors = std::max(rows_.sensors, column.index() + 1);
      if (column.is(Kind::ActuatorType)) rows_.actuators = std::max(rows_.actuators, column.index() + 1);
    }
    const std::vector<std::string> sensorTypes =
        sensors_.value_or(defaultNames(Kind::SensorType, rows_.sensors));
    findArrays();
    std::set<Column> seen;
    for (size_t cell = 0; cell < columns_.size(); ++cell)
      if (columns_[cell] && !seen.insert(*columns_[cell]).second)
        fail(cell, fmt::format("the column {} is there twice", quote(headings_[cell])));
    for (uint32_t index = 0;
         const std::string& name : cellNames(sensorTypes, Kind::SensorType, rows_.segmentation))
      if (!seen.contains(Column(Kind::SensorType, index++)))
        throw Error(source_, source_.line(line), fmt::format("there is no column for the sensor `{}`", name),
                    "every sensor needs an input");
  }

  /// Where headings have segments, as `spt0[3]` has, makes the columns and their counts go by cell.
  void findArrays() {
    Segmentation& arrays = rows_.segmentation;
    for (size_t cell = 0; cell < columns_.size(); ++cell) {
      const std::optional<uint32_t> segment = CellName::parse(headings_[cell]).segment;
      if (!columns_[cell]) continue;
      if (!segment && columns_[cell]->is(Kind::ActuatorType) && rows_.actuators == 1)
        arrays.hasLoneActuator = true;
      if (!segment) continue;
      if (*segment >= Segmentation::kMostSegments ||
          std::max(rows_.sensors, rows_.actuators) * (*segment + 1) > ir::kMaxSubstrateIndex + 1)
        fail(cell, fmt::format("the column {} is past the limit of {} and {} sensors or actuators",
                               quote(headings_[cell]), counted(Segmentation::kMostSegments, "segment"),
                               withCommas(ir::kMaxSubstrateIndex + 1)));
      arrays.segments = std::max(arrays.segments, *segment + 1);
    }
    if (arrays.segments == 0) {
      arrays = {};
      return;
    }
    for (size_t cell = 0; cell < columns_.size(); ++cell)
      if (columns_[cell]) columns_[cell] = cellOf(cell, *columns_[cell]);
    rows_.sensors *= arrays.cellsInType(Kind::SensorType);
    rows_.actuators *= arrays.cellsInType(Kind::ActuatorType);
  }

  Column cellOf(size_t cell, Column type) const {
    const std::optional<uint32_t> segment = CellName::parse(headings_[cell]).segment;
    const bool isInArray = type != kStepsColumn && rows_.segmentation.hasArrays(type.kind());
    if (segment.has_value() != isInArray)
      fail(cell,
           fmt::format("the column {} {}", quote(headings_[cell]),
                       segment ? "cannot have a segment" : "has no segment, and others do"),
           "write each as in `spt0[3]`; only `steps` and a lone actuator have none");
    return segment ? Column(type.kind(), type.index() * rows_.segmentation.segments + *segment) : type;
  }

  uint32_t readSteps(size_t cell, std::string_view text) {
    // A spreadsheet may write 60 as 60.0, but 1.000 could be one or a thousand.
    const size_t point = std::min(text.find_first_of(".,"), text.size());
    const std::string_view fraction = text.substr(std::min(point + 1, text.size()));
    const std::optional<uint64_t> steps = parseNumber<uint64_t>(text.substr(0, point));
    if (!steps || fraction.size() == 3 || fraction.find_first_not_of('0') != std::string_view::npos) {
      fail(cell,
           fmt::format("the column {} has {}", quote(headings_[cell]),
                       text.empty() ? "no value" : quote(text)),
           "give a whole number of steps, with no separator of thousands");
    }
    totalSteps_ += std::min(*steps, kMaxSteps + 1);
    if (totalSteps_ > kMaxSteps)
      fail(cell, fmt::format("the schedule passes the limit of {}", counted(kMaxSteps, "step")));
    return static_cast<uint32_t>(*steps);
  }

  float readLevel(size_t cell, std::string_view text) const {
    if (const std::optional<float> level = levelIn(text)) return *level;
    fail(cell,
         fmt::format("the column {} has {}", quote(headings_[cell]), text.empty() ? "no value" : quote(text)),
         "give a number from 0 to 1");
  }

  void readRow(uint32_t line) {
    const std::span<const std::string> cells = readRecord(line);
    if (isBlank(cells.subspan(std::min(indexColumns_, cells.size())))) return;
    const size_t start = rows_.values.size();
    if (start + rows_.sensors + rows_.actuators > kMostValues)
      fail(0, fmt::format("the rows pass the limit of {}", counted(kMostValues, "value")),
           "each has one for every sensor and actuator");
    rows_.values.resize(start + rows_.sensors + rows_.actuators, kUnscored);
    rows_.steps.push_back(1);
    rows_.lines.push_back(lineNumber(line));
    if (const std::optional<float> level = indexColumns_ == 1 ? levelIn(cells[0]) : std::nullopt)
      indexLevels_.push_back(*level);
    for (size_t cell = indexColumns_; cell < std::max(cells.size(), columns_.size()); ++cell) {
      const std::string_view text = cell < cells.size() ? cells[cell] : std::string_view();
      const std::optional<Column> column = cell < columns_.size() ? columns_[cell] : std::nullopt;
      if (!column) {
        if (!text.empty())
          fail(cell, fmt::format("{} stands under no column's name", quote(text)),
               separator_ == ',' ? "if the row has a decimal comma, write a point instead" : "");
      } else if (*column == kStepsColumn) {
        rows_.steps.back() = readSteps(cell, text);
      } else if (column->is(Kind::SensorType)) {
        rows_.values[start + column->index()] = readLevel(cell, text);
      } else if (!isMissing(text)) {
        rows_.values[start + rows_.sensors + column->index()] = readLevel(cell, text);
      }
    }
  }

  const Source& source_;
  CsvReader csv_;
  RowsKind kind_;
  const PortNames& sensors_;
  const PortNames& actuators_;
  uint32_t firstLineNumber_ = source_.locate(0).line;
  char separator_ = ',';
  std::vector<std::string> headings_;
  std::vector<std::optional<Column>> columns_;  ///< Nothing for a column with no heading.
  /// How many unnamed columns come first. They hold the rows' index, as pandas and R write it.
  size_t indexColumns_ = 0;
  std::vector<float> indexLevels_;  ///< The cells of a single index column that could be levels.
  uint64_t totalSteps_ = 0;
  Rows rows_;
};

}  // namespace

Rows readRows(const Source& source, RowsKind kind, const PortNames& sensors, const PortNames& actuators) {
  if (!isPla(source)) return RowsReader(source, kind, sensors, actuators).read();
  if (kind == RowsKind::Schedule)
    throw Error(source, source.line(0), "a PLA file is a truth table, and no schedule", "give it as a table");
  return readPla(source, sensors, actuators);
}

}  // namespace neurula
