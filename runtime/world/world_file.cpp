#include "runtime/world/world_file.hpp"

#include <toml++/toml.h>

#include <set>

#include "support/text.hpp"

namespace neurula {
namespace {

class WorldReader {
 public:
  WorldReader(SourcePtr source, Path folder) : source_(std::move(source)), folder_(std::move(folder)) {}

  WorldFile read() {
    const toml::table root = parseToml();
    if (const toml::node* version = root.get("version");
        version != nullptr && version->value<int64_t>() != WorldFile::kVersion)
      fail(*version, fmt::format("this release reads worlds of version {} only", WorldFile::kVersion));
    allowOnly(root, {"version", "tissue", "chemistry", "task", "scenario", "expect"});
    file_.path = source_->name();
    file_.base = readSetup(root, {});
    forEachTable(root, "scenario", [&](const toml::table& table) { readScenario(table); });
    forEachTable(root, "expect", [&](const toml::table& table) { readExpectation(table); });
    return std::move(file_);
  }

 private:
  Origin originOf(const toml::source_region& region) const {
    return {source_,
            {source_->offsetOf({region.begin.line, region.begin.column}),
             source_->offsetOf({region.end.line, region.end.column})}};
  }

  [[noreturn]] void fail(const toml::node& node, std::string_view message, std::string_view hint = {}) const {
    throw originOf(node.source()).error(message, hint);
  }

  toml::table parseToml() const {
    try {
      return toml::parse(source_->text());
    } catch (const toml::parse_error& error) {
      throw originOf(error.source())
          .error(fmt::format("this is not valid TOML: {}", printable(error.description())));
    }
  }

  void allowOnly(const toml::table& table, const std::vector<std::string>& keys) const {
    for (const auto& [key, value] : table) {
      if (std::ranges::find(keys, key.str()) != keys.end()) continue;
      throw originOf(key.source())
          .error(fmt::format("unknown key {}", quote(key.str())), suggestion(key.str(), keys));
    }
  }

  const toml::table* section(const toml::table& parent, std::string_view key) const {
    const toml::node* node = parent.get(key);
    if (node != nullptr && !node->is_table())
      fail(*node, fmt::format("`{0}` must be a table, such as `[{0}]`", key));
    return node == nullptr ? nullptr : node->as_table();
  }

  template <class Visitor>
  void forEachTable(const toml::table& parent, std::string_view key, Visitor visit) const {
    const toml::node* node = parent.get(key);
    if (node == nullptr) return;
    if (!node->is_array_of_tables())
      fail(*node, fmt::format("`{}` must be a list of tables", key),
           fmt::format("start each with `[[{}]]`", key));
    for (const toml::node& element : *node->as_array()) visit(*element.as_table());
  }

  std::string text(const toml::node& node) const {
    if (!node.is_string()) fail(node, "expected text in quotes");
    return node.as_string()->get();
  }

  template <class Number>
  bool readCount(const toml::table& table, std::string_view key, Number& target, uint64_t low,
                 uint64_t high) const {
    const toml::node* node = table.get(key);
    if (node == nullptr) return false;
    const int64_t value = node->is_integer() ? node->as_integer()->get() : -1;
    if (std::cmp_less(value, low) || std::cmp_greater(value, high))
      fail(*node,
           fmt::format("`{}` must be a whole number from {} to {}", key, withCommas(low), withCommas(high)));
    target = static_cast<Number>(value);
    return true;
  }

  PortNames readPorts(const toml::table& tissue, std::string_view key, ir::Kind kind,
                      std::set<std::string>& taken) const {
    constexpr uint32_t kMostPorts = ir::kMaxSubstrateIndex + 1;
    const toml::array* list = tissue.get_as<toml::array>(key);
    if (list == nullptr) {
      uint32_t count = 0;
      return readCount(tissue, key, count, 0, kMostPorts) ? PortNames(defaultNames(kind, count))
                                                          : std::nullopt;
    }
    if (list->size() > kMostPorts)
      fail(*list, fmt::format("the limit is {} {}", withCommas(kMostPorts), key));
    std::vector<std::string> names;
    for (const toml::node& node : *list) {
      std::string name = text(node);
      if (!isName(name))
        fail(node, fmt::format("{} is not a name", quote(name)), "use letters, digits and `_`");
      const std::optional<ir::SubstrateName> substrate = ir::parseSubstrate(name);
      const bool namesAnother =
          substrate && substrate->substrate != ir::Operand(kind, names.size()) &&
          substrate->substrate.is(ir::KindSet{ir::Kind::SensorType, ir::Kind::ActuatorType});
      names.push_back(name);
      std::ranges::transform(name, name.begin(), toLower);
      if (namesAnother || !taken.insert(name).second)
        fail(node, fmt::format("the name {} is taken", quote(names.back())),
             "it is a column of schedules or traces already");
    }
    return names;
  }

  void readTissue(const toml::table& tissue, Setup& setup) const {
    allowOnly(tissue, {"size", "sensors", "actuators"});
    setup.sizeOrigin = originOf(tissue.source());
    if (const toml::node* size = tissue.get("size")) {
      setup.sizeOrigin = originOf(size->source());
      setup.size = Size::parse(size->value_or(source_->text(setup.sizeOrigin.span)), setup.sizeOrigin);
    }
    std::set<std::string> taken{"step", "steps", "reward", "neurons", "synapses"};
    setup.sensors = readPorts(tissue, "sensors", ir::Kind::SensorType, taken);
    setup.actuators = readPorts(tissue, "actuators", ir::Kind::ActuatorType, taken);
  }

  void readChemistry(const toml::table& chemistry, Setup& setup) const {
    Chemistry trial;
    for (const auto& [key, value] : chemistry) {
      // The digits as written: by way of a double, a number could be rounded twice.
      const Span span = originOf(value.source()).span;
      std::string written(source_->text(span));
      if (value.is_number()) std::erase(written, '_');
      if (written.starts_with('+')) written.erase(0, 1);
      const Origin origin{source_, {originOf(key.source()).span.begin, span.end}};
      Chemistry::table().assign(
          trial, setup.settings.emplace_back(Assignment{std::string(key.str()), written, origin}));
    }
  }

  /// A value of several lines is the CSV itself, and one of a single line is a path.
  TaskSource readCsv(RowsKind kind, const toml::node& node) const {
    const std::string value = text(node);
    if (value.find('\n') == std::string::npos) {
      if (!std::filesystem::exists(folder_ / value))
        fail(node, fmt::format("there is no file {}", printable((folder_ / value).string())));
      return TaskSource::fromFile(kind, folder_ / value);
    }
    const auto breaks = static_cast<uint32_t>(std::ranges::count(value, '\n'));
    const uint32_t firstLine = std::max(node.source().end.line, node.source().begin.line + breaks) - breaks;
    return {kind, std::make_shared<Source>(source_->name(), value, firstLine)};
  }

  void readTask(const toml::table& task, Setup& setup, TableTiming timing) const {
    allowOnly(task, {"name", "schedule", "table", "steps", "warmup", "hold", "scored", "min_rows"});
    for (const std::string_view key : {"name", "schedule", "table"}) {
      const toml::node* node = task.get(key);
      if (node == nullptr) continue;
      if (setup.task) fail(*node, "a task has only one of `name`, `schedule` and `table`");
      if (key == "name") {
        setup.task = TaskSource{.name = text(*node), .origin = originOf(node->source())};
      } else {
        setup.task = readCsv(key == "table" ? RowsKind::TruthTable : RowsKind::Schedule, *node);
      }
    }
    if (uint64_t steps = 0; readCount(task, "steps", steps, 0, kMaxSteps)) setup.steps = steps;

    constexpr uint32_t kLongest = 1'000'000;
    const std::array given{readCount(task, "warmup", timing.warmup, 0, kLongest),
                           readCount(task, "hold", timing.hold, 1, kLongest),
                           readCount(task, "scored", timing.scored, 1, timing.hold),
                           readCount(task, "min_rows", timing.minRows, 1, kLongest)};
    if (std::ranges::none_of(given, std::identity())) return;
    if (task.contains("schedule"))
      fail(task, "`warmup`, `hold`, `scored` and `min_rows` apply to a table, not to a schedule");
    timing.scored = std::min(timing.scored, timing.hold);
    setup.timing = timing;
  }

  Setup readSetup(const toml::table& table, TableTiming inherited) const {
    Setup setup;
    if (const toml::table* tissue = section(table, "tissue")) readTissue(*tissue, setup);
    if (const toml::table* chemistry = section(table, "chemistry")) readChemistry(*chemistry, setup);
    if (const toml::table* task = section(table, "task")) readTask(*task, setup, inherited);
    return setup;
  }

  void readScenario(const toml::table& table) {
    allowOnly(table, {"name", "tissue", "chemistry", "task"});
    const toml::node* node = table.get("name");
    const std::string name = node == nullptr ? "" : text(*node);
    if (name.empty()) fail(table, "a scenario needs a `name`");
    if (std::ranges::find(file_.scenarios, name, &Scenario::name) != file_.scenarios.end())
      fail(*node, fmt::format("there is already a scenario {}", quote(name)));
    file_.scenarios.push_back({name, readSetup(table, file_.base.timing.value_or(TableTiming{}))});
  }

  void readExpectation(const toml::table& table) {
    allowOnly(table, {"name", "scenario", "that", "seeds", "share"});
    Expectation& expectation = file_.expectations.emplace_back();
    const auto addClaim = [&](const toml::node& node) {
      expectation.claims.push_back(Claim::parse(text(node), originOf(node.source())));
    };
    if (const toml::array* list = table.get_as<toml::array>("that")) {
      std::ranges::for_each(*list, addClaim);
    } else if (const toml::node* single = table.get("that")) {
      addClaim(*single);
    }
    if (expectation.claims.empty())
      fail(table, "this expects nothing", "add a line such as `that = \"fitness >= 0.9\"`");

    const toml::node* name = table.get("name");
    expectation.name = name == nullptr ? expectation.claims.front().text : text(*name);
    if (const toml::node* scenario = table.get("scenario")) {
      expectation.scenario = text(*scenario);
      file_.setupFor(expectation.scenario, originOf(scenario->source()));
    }
    readCount(table, "seeds", expectation.seeds, 1, Expectation::kMostSeeds);
    if (const toml::node* share = table.get("share")) {
      expectation.share = share->value_or(0.0);
      if (!(expectation.share > 0) || expectation.share > 1)
        fail(*share, "`share` must be a number above 0 and at most 1");
    }
  }

  SourcePtr source_;
  Path folder_;
  WorldFile file_;
};

}  // namespace

WorldFile WorldFile::parse(const SourcePtr& source, const Path& folder) {
  return WorldReader(source, folder).read();
}

WorldFile WorldFile::read(const Path& path) {
  return parse(readSource(path, kScheduleLimitInMiB), path.parent_path());
}

Setup WorldFile::setupFor(std::string_view scenario, const Origin& origin) const {
  if (scenario.empty())
    return base.task || scenarios.empty() ? base : base.overriddenBy(scenarios.front().changes);
  std::vector<std::string> names;
  for (const auto& [name, changes] : scenarios) {
    if (name == scenario) return base.overriddenBy(changes);
    names.push_back(name);
  }
  throw origin.error(fmt::format("the world has no scenario {}", quote(scenario)),
                     suggestion(scenario, names));
}

}  // namespace neurula
