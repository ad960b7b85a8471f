#include "runtime/world/world_file.hpp"

#include <set>

#include "runtime/embryo/world.hpp"
#include "runtime/world/task_reader.hpp"

namespace neurula {
namespace {

class WorldReader : TomlReader {
 public:
  WorldReader(SourcePtr source, std::optional<Path> folder)
      : TomlReader(std::move(source)), folder_(std::move(folder)) {}

  WorldFile read() {
    const toml::table root = parse();
    if (const toml::node* version = root.get("version");
        version != nullptr && version->value<int64_t>() != WorldFile::kVersion)
      fail(*version, fmt::format("this release reads worlds of version {} only", WorldFile::kVersion));
    allowOnly(root, {"version", "tissue", "chemistry", "embryo", "task", "injury", "scenario", "expect"});
    file_.path = source()->name();
    file_.base = readSetup(root, {});
    for (const toml::table* table : tables(root, "scenario")) readScenario(*table);
    for (const toml::table* table : tables(root, "expect")) readExpectation(*table);
    return std::move(file_);
  }

 private:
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
      setup.size = Size::parse(size->value_or(source()->text(setup.sizeOrigin.span)), setup.sizeOrigin);
    }
    std::set<std::string> taken{"step", "steps", "reward", "neurons", "synapses"};
    setup.sensors = readPorts(tissue, "sensors", ir::Kind::SensorType, taken);
    setup.actuators = readPorts(tissue, "actuators", ir::Kind::ActuatorType, taken);
  }

  template <class Settings>
  void readSetting(const toml::key& key, const toml::node& value, Setup& setup) const {
    const Origin origin{source(), {originOf(key.source()).span.begin, originOf(value.source()).span.end}};
    const bool isChoice = value.is_string() && key == "cost";
    Settings trial;
    Settings::table().assign(
        trial, setup.settings.emplace_back(
                   Assignment{std::string(key.str()), isChoice ? text(value) : asWritten(value), origin}));
  }

  void readChemistry(const toml::table& chemistry, Setup& setup) const {
    for (const auto& [key, value] : chemistry) readSetting<Chemistry>(key, value, setup);
  }

  void readEmbryo(const toml::table& table, Setup& setup) const {
    std::vector<std::string> keys = embryo::Settings::table().names();
    keys.insert(keys.end(), {"inputs", "outputs"});
    allowOnly(table, keys);
    EmbryoArrays& arrays = setup.embryo.emplace(EmbryoArrays{.origin = originOf(table.source())});
    for (const auto& [key, value] : table) {
      if (key == "inputs") {
        arrays.inputs = Size::parse(text(value), originOf(value.source()));
      } else if (key == "outputs") {
        arrays.outputs.emplace();
        for (const auto& [shape, origin] : texts(table, "outputs"))
          arrays.outputs->push_back(Size::parse(shape, origin));
      } else {
        readSetting<embryo::Settings>(key, value, setup);
      }
    }
  }

  /// `[first, last]`, or one number.
  void readRange(const toml::table& table, std::string_view key, uint32_t& first, uint32_t& last) const {
    const toml::array* range = table.get_as<toml::array>(key);
    if (range == nullptr) {
      if (readCount(table, key, first, 0, Size::kLongestSide - 1)) last = first;
      return;
    }
    if (range->size() != 2) fail(*range, fmt::format("`{0}` must be a range, such as `{0} = [0, 5]`", key));
    first = count(range->front(), key, 0, Size::kLongestSide - 1);
    last = count(range->back(), key, 0, Size::kLongestSide - 1);
    if (last < first) fail(*range, "this range ends before it starts");
  }

  Injury readInjury(const toml::table& table) const {
    allowOnly(table, {"step", "type", "x", "y", "share"});
    Injury injury{.share = share(table)};
    if (!readCount(table, "step", injury.step, 0, kMaxSteps)) fail(table, "an injury needs a `step`");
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

  Setup readSetup(const toml::table& table, TableTiming inherited) const {
    Setup setup;
    if (const toml::table* tissue = section(table, "tissue")) readTissue(*tissue, setup);
    if (const toml::table* chemistry = section(table, "chemistry")) readChemistry(*chemistry, setup);
    if (const toml::table* task = section(table, "task")) readTask(*this, *task, folder_, inherited, setup);
    if (const toml::table* embryo = section(table, "embryo")) readEmbryo(*embryo, setup);
    if (table.contains("injury")) setup.injuries.emplace();
    for (const toml::table* injury : tables(table, "injury")) setup.injuries->push_back(readInjury(*injury));
    return setup;
  }

  void readScenario(const toml::table& table) {
    allowOnly(table, {"name", "tissue", "chemistry", "embryo", "task", "injury"});
    const toml::node* node = table.get("name");
    const std::string name = node == nullptr ? "" : text(*node);
    if (name.empty()) fail(table, "a scenario needs a `name`");
    if (!scenarioNames_.insert(name).second)
      fail(*node, fmt::format("there is already a scenario {}", quote(name)));
    file_.scenarios.push_back({name, readSetup(table, file_.base.timing.value_or(TableTiming{}))});
  }

  void readExpectation(const toml::table& table) {
    allowOnly(table, {"name", "scenario", "that", "needs", "seeds", "share"});
    Expectation& expectation = file_.expectations.emplace_back();
    expectation.needs = texts(table, "needs");
    for (const auto& [claim, origin] : texts(table, "that"))
      expectation.claims.push_back(Claim::parse(claim, origin));
    if (expectation.claims.empty())
      fail(table, "this expects nothing", "add a line such as `that = \"fitness >= 0.9\"`");

    const toml::node* name = table.get("name");
    expectation.name = name == nullptr ? expectation.claims.front().text : text(*name);
    if (const toml::node* scenario = table.get("scenario")) {
      expectation.scenario = text(*scenario);
      if (!scenarioNames_.contains(expectation.scenario))
        file_.setupFor(expectation.scenario, originOf(scenario->source()));
    }
    readCount(table, "seeds", expectation.seeds, 1, Expectation::kMostSeeds);
    expectation.share = share(table);
  }

  std::optional<Path> folder_;
  WorldFile file_;
  std::set<std::string> scenarioNames_;
};

}  // namespace

WorldFile WorldFile::parse(const SourcePtr& source, const std::optional<Path>& folder) {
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
