#include "runtime/world/world_file.hpp"

#include <map>
#include <set>

#include "runtime/data/data_task.hpp"
#include "runtime/world/task_reader.hpp"
#include "runtime/world/world_keys.hpp"

namespace neurula {
namespace {

class WorldReader : TomlReader {
 public:
  WorldReader(SourcePtr source, std::optional<Path> folder, std::span<const ModelSyntax> models)
      : TomlReader(std::move(source)), folder_(std::move(folder)), models_(models) {
    for (const ModelSyntax& model : models)
      measures_.insert(measures_.end(), model.measures.begin(), model.measures.end());
    for (const auto& names : {DataTask::kClassMeasures, DataTask::kNumberMeasures})
      for (const std::string_view name : names)
        if (std::ranges::count(measures_, name) == 0) measures_.push_back(name);
  }

  WorldFile read() {
    const toml::table root = parse();
    if (const toml::node* version = root.get("version");
        version != nullptr && version->value<int64_t>() != WorldFile::kVersion)
      fail(*version, fmt::format("this release reads worlds of version {} only", WorldFile::kVersion));
    allowOnly(root, setupKeysAnd(keysOf(WorldKey::kFile)));
    file_.path = source()->name();
    file_.base = readSetup(root, {});
    for (const toml::table* table : tables(root, "scenario")) readScenario(*table);
    for (const toml::table* table : tables(root, "expect")) readExpectation(*table);
    shareOutExpectations();
    return std::move(file_);
  }

 private:
  std::vector<std::string> setupKeysAnd(std::vector<std::string> keys) const {
    std::ranges::move(keysOf(""), std::back_inserter(keys));
    for (const ModelSyntax& model : models_)
      if (!model.table.empty()) keys.emplace_back(model.table);
    return keys;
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
    return readPortNames(*list, kind, taken);
  }

  /// Reads one name or a list of them, and adds each to `taken` in lower case.
  std::vector<std::string> readPortNames(const toml::node& oneOrList, ir::Kind kind,
                                         std::set<std::string>& taken) const {
    const toml::array* list = oneOrList.as_array();
    std::vector<std::string> names;
    while (names.size() < (list == nullptr ? 1 : list->size())) {
      const toml::node& node = list == nullptr ? oneOrList : (*list)[names.size()];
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

  void readTissue(const toml::table& tissue, Setup& setup, std::set<std::string>& taken) const {
    allowOnly(tissue, keysOf("tissue"));
    if (uint32_t count = 0; readCount(tissue, "segments", count, 1, Segmentation::kMostSegments))
      setup.segments = count;
    if (const toml::node* lone = tissue.get("lone_actuator")) {
      if (!lone->is_boolean()) fail(*lone, "`lone_actuator` must be `true` or `false`");
      setup.hasLoneActuator = lone->value_or(false);
    }
    if (uint32_t step = 0; readCount(tissue, "adult_at", step, 0, kMaxSteps)) setup.adultAt = step;
    if (const toml::node* layout = tissue.get("layout"))
      setup.layout = Layout(parseChoice({"layout", text(*layout), originOf(layout->source())}, kLayoutNames));
    setup.sizeOrigin = originOf(tissue.source());
    if (const toml::node* size = tissue.get("size")) {
      setup.sizeOrigin = originOf(size->source());
      setup.size = Size::parse(size->value_or(source()->text(setup.sizeOrigin.span)), setup.sizeOrigin);
    }
    setup.sensors = readPorts(tissue, "sensors", ir::Kind::SensorType, taken);
    setup.actuators = readPorts(tissue, "actuators", ir::Kind::ActuatorType, taken);
  }

  Origin originOfEntry(const toml::key& key, const toml::node& value) const {
    return {source(), {originOf(key.source()).span.begin, originOf(value.source()).span.end}};
  }

  void readChemistry(const toml::table& table, Setup& setup) const {
    Chemistry trial;
    for (const auto& [key, value] : table) {
      setup.settings.push_back({std::string(key.str()), asWritten(value), originOfEntry(key, value)});
      Chemistry::table().assign(trial, setup.settings.back());
    }
  }

  void readModelTable(const toml::table& table, const ModelSyntax& model, Setup& setup) const {
    allowOnly(table, model.keys);
    setup.modelTable = model.table;
    setup.modelTableOrigin = originOf(table.source());
    for (const auto& [key, value] : table) {
      std::vector<std::string> parts;
      if (value.is_string() || value.is_array()) {
        for (const auto& [text, origin] : texts(table, key.str())) parts.push_back(text);
      } else {
        parts.push_back(asWritten(value));
      }
      const std::string written = fmt::to_string(fmt::join(parts, ","));
      model.check(setup.settings.emplace_back(
          Assignment{std::string(key.str()), written, originOfEntry(key, value)}));
    }
  }

  /// `[first, last]`, or one number.
  void readRange(const toml::table& table, std::string_view key, uint32_t& first, uint32_t& last,
                 uint64_t highest = Size::kLongestSide - 1) const {
    const toml::array* range = table.get_as<toml::array>(key);
    if (range == nullptr) {
      if (readCount(table, key, first, 0, highest)) last = first;
      return;
    }
    if (range->size() != 2) fail(*range, fmt::format("`{0}` must be a range, such as `{0} = [0, 5]`", key));
    first = count(range->front(), key, 0, highest);
    last = count(range->back(), key, 0, highest);
    if (last < first) fail(*range, "this range ends before it starts");
  }

  Injury readInjury(const toml::table& table) const {
    allowOnly(table, keysOf("injury"));
    Injury injury{.share = share(table), .followsTable = !table.contains("step")};
    uint32_t latest = 0;
    readRange(table, "step", injury.step, latest, kMaxSteps);
    injury.mostDelay = latest - injury.step;
    readRange(table, "x", injury.first.x, injury.last.x);
    readRange(table, "y", injury.first.y, injury.last.y);
    if (const toml::node* type = table.get("type")) {
      const std::optional<ir::SubstrateName> name = ir::parseSubstrate(text(*type));
      if (!name || name->overLimit || !name->substrate.is(ir::kNeuronTypes))
        fail(*type, "an injury's `type` must be a neuron's", "write `cpt`, or one such as `acpt0`");
      injury.type = name->substrate;
    }
    return injury;
  }

  /// Whether a world's `data` are levels for ports that it names itself, and so no data set that needs
  /// encoding.
  static bool hasRowsOfLevels(const toml::node& target, const Setup& setup) {
    if (target.is_array()) return true;
    const std::optional<ir::SubstrateName> name = ir::parseSubstrate(setup.data.target.value());
    return !setup.data.encoding && setup.data.holdout == 0 &&
           (setup.sensors || (name && name->substrate.is(ir::Kind::ActuatorType)));
  }

  /// In rows of levels, the columns that hold targets give the actuators their names.
  void readTarget(const toml::node& target, Setup& setup, std::set<std::string>& taken) const {
    if (!hasRowsOfLevels(target, setup)) return;
    setup.data.target.reset();
    if (setup.actuators) taken.clear();
    const std::vector<std::string> names = readPortNames(target, ir::Kind::ActuatorType, taken);
    if (setup.actuators && !std::ranges::equal(*setup.actuators, names, equalsIgnoringCase))
      fail(target, "`target` and `tissue.actuators` name different columns", "leave out one of them");
    setup.actuators = names;
  }

  Setup readSetup(const toml::table& table, TableTiming inherited) const {
    Setup setup;
    std::set<std::string> taken(kReservedPortNames.begin(), kReservedPortNames.end());
    if (const toml::table* tissue = section(table, "tissue")) readTissue(*tissue, setup, taken);
    if (const toml::table* chemistry = section(table, "chemistry")) readChemistry(*chemistry, setup);
    if (const toml::table* task = section(table, "task")) readTask(*this, *task, folder_, inherited, setup);
    if (const toml::node* target = table["task"]["target"].node()) readTarget(*target, setup, taken);
    for (const ModelSyntax& model : models_)
      if (const toml::table* own = model.table.empty() ? nullptr : section(table, model.table))
        readModelTable(*own, model, setup);
    if (table.contains("injury")) setup.injuries.emplace();
    for (const toml::table* injury : tables(table, "injury")) setup.injuries->push_back(readInjury(*injury));
    return setup;
  }

  void readScenario(const toml::table& table) {
    allowOnly(table, setupKeysAnd(keysOf("scenario")));
    const toml::node* node = table.get("name");
    const std::string name = node == nullptr ? "" : text(*node);
    if (name.empty()) fail(table, "a scenario needs a `name`");
    if (!scenarioNames_.insert(name).second)
      fail(*node, fmt::format("there is already a scenario {}", quote(name)));
    file_.scenarios.push_back({name, readSetup(table, file_.base.timing.value_or(TableTiming{}))});
  }

  void readExpectation(const toml::table& table) {
    allowOnly(table, keysOf("expect"));
    Expectation& expectation = file_.expectations.emplace_back();
    expectation.needs = texts(table, "needs");
    for (const auto& [claim, origin] : texts(table, "that"))
      expectation.claims.push_back(Claim::parse(claim, origin, measures_));
    expectation.meanReturn = number(table, "mean_return");
    if (expectation.claims.empty() && !expectation.meanReturn)
      fail(table, "this expects nothing", "add a line such as `that = \"fitness >= 0.9\"`");

    if (const toml::node* name = table.get("name")) expectation.name = text(*name);
    if (const toml::node* scenario = table.get("scenario")) {
      expectation.scenario = text(*scenario);
      if (!scenarioNames_.contains(expectation.scenario))
        file_.setupFor(expectation.scenario, originOf(scenario->source()));
    }
    readCount(table, "seeds", expectation.seeds, 1, Expectation::kMostSeeds);
    expectation.share = share(table);
  }

  /// Gives each setup the expectations that apply to it.
  void shareOutExpectations() {
    std::map<std::string_view, std::shared_ptr<std::vector<Expectation>>> byScenario;
    for (const Expectation& each : file_.expectations) {
      auto& list = byScenario[each.scenario.empty() ? file_.defaultScenario() : each.scenario];
      if (!list) list = std::make_shared<std::vector<Expectation>>();
      list->push_back(each);
    }
    file_.base.expectations = byScenario[""];
    for (Scenario& scenario : file_.scenarios) scenario.changes.expectations = byScenario[scenario.name];
  }

  std::optional<Path> folder_;
  std::span<const ModelSyntax> models_;
  std::vector<std::string_view> measures_;
  WorldFile file_;
  std::set<std::string> scenarioNames_;
};

}  // namespace

WorldFile WorldFile::parse(const SourcePtr& source, const std::optional<Path>& folder,
                           std::span<const ModelSyntax> models) {
  return WorldReader(source, folder, models).read();
}

Setup WorldFile::setupFor(const Scenario& scenario) const {
  Setup setup = base.overriddenBy(scenario.changes);
  setup.expectations = scenario.changes.expectations;
  return setup;
}

Setup WorldFile::setupFor(std::string_view scenario, const Origin& origin) const {
  if (scenario.empty()) scenario = defaultScenario();
  if (scenario.empty()) return base;
  std::vector<std::string> names;
  for (const Scenario& each : scenarios) {
    if (each.name == scenario) return setupFor(each);
    names.push_back(each.name);
  }
  throw origin.error(fmt::format("the world has no scenario {}", quote(scenario)),
                     suggestion(scenario, names));
}

}  // namespace neurula
