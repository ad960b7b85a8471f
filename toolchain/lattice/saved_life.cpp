#include "toolchain/lattice/saved_life.hpp"

#include <nlohmann/json.hpp>
#include <set>

#include "support/text.hpp"

namespace neurula {
namespace {

using Json = nlohmann::json;

constexpr std::string_view kFormat = "neurula organism";
constexpr size_t kLimitInMiB = 2048;

/// All of a tissue that an organism cannot go on without. Its injuries may change.
std::map<std::string, std::string> describe(const Tissue& tissue) {
  std::map<std::string, std::string> facts{
      {"size", fmt::format("{}x{}", tissue.size.width, tissue.size.height)},
      {"sensors", fmt::to_string(tissue.sensors)},
      {"actuators", fmt::to_string(tissue.actuators)}};
  for (const Assignment& setting : Chemistry::table().valuesOf(tissue.chemistry))
    facts[setting.name] = setting.value;
  if (tissue.isSegmented()) facts["segments"] = fmt::to_string(tissue.segmentation.segments);
  return facts;
}

std::string taskText(const LatticeWorld& world) { return world.task ? world.task->toToml() : ""; }

Json toJson(const std::vector<OrganismState::Levels>& lists) {
  Json object = Json::object();
  for (const auto& [substrate, values] : lists) object[spell(substrate)] = values;
  return object;
}

Json toJson(const OrganismState& state) {
  Json json{{"steps", state.steps},
            {"next_id", state.nextId},
            {"cells", Json::array()},
            {"synapses", Json::array()},
            {"cones", Json::array()},
            {"proteins", toJson(state.proteins)},
            {"weights", toJson(state.weights)},
            {"fields", toJson(state.fields)}};
  for (size_t index = 0; const auto& [id, position, type, activation] : state.snapshot.cells)
    json["cells"].push_back(
        {id, position.x, position.y, spell(type), spell(state.transmitters[index++]), activation});
  for (const Synapses::Synapse& synapse : state.snapshot.synapses)
    json["synapses"].push_back({synapse.from, synapse.to});
  for (const auto& [owner, command, position, moves] : state.cones) {
    Json cone{owner, position.x, position.y, info(command.op).spelling, spell(command.operand)};
    if (command.range != 0) cone.insert(cone.end(), {command.range, moves});
    json["cones"].push_back(std::move(cone));
  }
  return json;
}

/// What makes a file unusable, in a few words.
struct Damage : std::runtime_error {
  using std::runtime_error::runtime_error;
};

void require(bool isValid, const char* otherwise) {
  if (!isValid) throw Damage(otherwise);
}

uint64_t whole(const Json& json, uint64_t end) {
  require(json.is_number_unsigned() && json.get<uint64_t>() < end, "a whole number is out of its range");
  return json.get<uint64_t>();
}

float level(const Json& json, float highest = 1) {
  const auto value = json.get<double>();
  require(value >= 0 && value <= highest, "a level or a weight is out of its range");
  return static_cast<float>(value) + 0.0F;
}

/// Gives only a state that an organism can safely be restored from.
class StateReader {
 public:
  explicit StateReader(const Tissue& tissue) : tissue_(tissue), founders_(tissue.founders()) {
    founders_.pop_back();
  }

  OrganismState read(const Json& json) && {
    state_.steps = whole(json.at("steps"), kMaxSteps + 1);
    state_.nextId = static_cast<CellId>(whole(json.at("next_id"), Cells::kMostBorn + 1));
    for (const Json& cell : json.at("cells")) readCell(cell);
    require(cells().size() >= founders_.size() && std::cmp_greater(state_.nextId, founders_.size()),
            "cells are missing");
    for (const Json& synapse : json.at("synapses")) {
      const Snapshot::Cell& from = cell(synapse.at(0));
      const Snapshot::Cell& to = cell(synapse.at(1));
      require(from.id != to.id && !from.type.is(ir::Kind::ActuatorType) &&
                  !to.type.is({ir::Kind::SensorType, ir::Kind::RewardType}),
              "it has a synapse that the model forbids");
      state_.snapshot.synapses.push_back({from.id, to.id, 1});
    }
    for (const Json& cone : json.at("cones")) readCone(cone);
    state_.proteins = levels(json.at("proteins"), {ir::Kind::InternalProtein}, cells().size(), 1);
    state_.fields = levels(json.at("fields"), ir::kDiffusing, tissue_.size.sites(), 1);
    state_.weights = levels(json.at("weights"), {ir::Kind::Transmitter}, state_.snapshot.synapses.size(),
                            tissue_.chemistry.maxWeight);
    return std::move(state_);
  }

 private:
  std::vector<Snapshot::Cell>& cells() { return state_.snapshot.cells; }

  static ir::Operand substrate(const Json& json, ir::KindSet kinds) {
    const std::optional<ir::SubstrateName> name = ir::parseSubstrate(json.get<std::string>());
    require(name && !name->overLimit && name->substrate.is(kinds), "a substrate is of the wrong kind");
    return name->substrate;
  }

  Position position(const Json& row) const {
    return {static_cast<uint32_t>(whole(row.at(1), tissue_.size.width)),
            static_cast<uint32_t>(whole(row.at(2), tissue_.size.height))};
  }

  const Snapshot::Cell& cell(const Json& id) {
    const size_t index = state_.snapshot.indexOf(static_cast<CellId>(whole(id, state_.nextId)));
    require(index < cells().size(), "it names a cell that is not there");
    return cells()[index];
  }

  void readCell(const Json& row) {
    const Snapshot::Cell cell{static_cast<CellId>(whole(row.at(0), state_.nextId)), position(row),
                              substrate(row.at(3), ir::kCellTypes), level(row.at(5))};
    const size_t index = cells().size();
    require(index < founders_.size()
                ? std::cmp_equal(cell.id, index) && cell.type == founders_[index].type &&
                      cell.position == founders_[index].position
                : cell.type.is(ir::kNeuronTypes) &&
                      cell.position.x - tissue_.firstNeuronColumn() < tissue_.neuronColumns() &&
                      (index == 0 || cell.id > cells().back().id),
            "a cell is out of place");
    require(taken_.insert(cell.position).second, "two cells share a site");
    cells().push_back(cell);
    state_.transmitters.push_back(substrate(row.at(4), {ir::Kind::Transmitter}));
  }

  /// A cone with a range has two more entries: the range, and the moves that it has made.
  void readCone(const Json& row) {
    const std::optional<ir::Op> op = ir::parseOperation(row.at(3).get<std::string>());
    require(op && growsCone(*op) && cell(row.at(0)).type.is(ir::kNeuronTypes),
            "it has a cone that cannot be");
    const ir::Operand followed =
        row.at(4) == spell(ir::kBodyAxis) ? ir::kBodyAxis : substrate(row.at(4), ir::kDiffusing);
    OrganismState::Cone cone{cell(row.at(0)).id, {*op, followed}, position(row)};
    if (row.size() > 5) {
      cone.command.range = whole(row.at(5), ir::kMaxRange + 1);
      cone.moves = whole(row.at(6), cone.command.range);
    }
    state_.cones.push_back(cone);
  }

  static std::vector<OrganismState::Levels> levels(const Json& object, ir::KindSet kinds, size_t count,
                                                   float highest) {
    std::vector<OrganismState::Levels> lists;
    for (const auto& [name, values] : object.items()) {
      require(values.is_array() && values.size() == count, "a list has the wrong length");
      lists.push_back({substrate(name, kinds)});
      for (const Json& value : values) lists.back().values.push_back(level(value, highest));
    }
    return lists;
  }

  const Tissue& tissue_;
  std::vector<Founder> founders_;  ///< Without the stem cell, which can die or move.
  std::set<Position> taken_;
  OrganismState state_;
};

TaskPosition readTaskPosition(const Json& json, const LatticeWorld& world) {
  TaskPosition position{.steps = whole(json.at("steps"), kMaxSteps + 1)};
  const float lastReward = level(json.at("last_reward"));
  const bool isOver = position.steps >= world.steps;
  if (json.at("toml") != taskText(world) || (isOver && (world.hasOwnLength() || position.steps == kMaxSteps)))
    return {.tally = {.lastReward = lastReward}};
  if (isOver)
    throw Error(
        fmt::format("the saved organism has taken {} of this task already", counted(position.steps, "step")),
        "`--steps` counts from the start of the task");
  position.tally = {json.at("total_reward").get<double>(), whole(json.at("scored_steps"), kMaxSteps + 1),
                    level(json.at("worst_error")), lastReward};
  for (const Json& output : json.at("outputs")) position.outputs.push_back(level(output));
  return position;
}

void requireSameKind(const Json& json, const std::string& name, const ir::Genome& genome,
                     const LatticeWorld& world) {
  if (!json.is_object() || json.value("format", "") != kFormat)
    throw Error(fmt::format("{} is not a saved organism", name), "`run --save` writes one");
  if (json.at("version") != SavedLife::kVersion)
    throw Error(fmt::format("{} has format version {}, and this release reads version {}", name,
                            quote(json.at("version").dump()), SavedLife::kVersion));
  if (json.at("genome") != print(genome))
    throw Error(fmt::format("{} grew from another genome", name),
                "the file holds that genome's genes, under `genome`");
  for (const auto& [key, value] : describe(world.tissue)) {
    if (const auto saved = json.at("tissue").value(key, "none"); saved != value)
      throw Error(fmt::format("{} grew with `{}` = {}, so it cannot go on with {}", name, key, quote(saved),
                              quote(value)),
                  "give the world and the flags that it was saved with");
  }
}

}  // namespace

std::string SavedLife::toText(const ir::Genome& genome, const LatticeWorld& world) const {
  const Tally& tally = position.tally;
  Json json{{"format", kFormat},
            {"version", kVersion},
            {"genome", print(genome)},
            {"tissue", describe(world.tissue)},
            {"seed", seed},
            {"task",
             {{"toml", taskText(world)},
              {"steps", position.steps},
              {"total_reward", tally.totalReward},
              {"scored_steps", tally.scoredSteps},
              {"worst_error", tally.worstError},
              {"last_reward", tally.lastReward},
              {"outputs", position.outputs}}}};
  json["organism"] = toJson(state);
  return json.dump() + '\n';
}

SavedLife SavedLife::read(const Path& path, const ir::Genome& genome, const LatticeWorld& world) {
  return parse(readBytes(path, kLimitInMiB), printable(path.string()), genome, world);
}

SavedLife SavedLife::parse(std::string_view text, const std::string& name, const ir::Genome& genome,
                           const LatticeWorld& world) {
  const auto damaged = [&](std::string_view how) {
    return Error(fmt::format("{} is damaged: {}", name, printable(how)));
  };
  try {
    const auto limitDepth = [](int depth, Json::parse_event_t /*event*/, const Json& /*value*/) {
      require(depth < 8, "it is nested too deeply");
      return true;
    };
    const Json json = Json::parse(text, limitDepth);
    requireSameKind(json, name, genome, world);
    SavedLife life{json.at("seed").get<uint64_t>(), StateReader(world.tissue).read(json.at("organism")),
                   readTaskPosition(json.at("task"), world)};
    if (life.state.steps + (world.steps - life.position.steps) > kMaxSteps)
      throw Error(fmt::format("{} would pass the limit of {}", name, counted(kMaxSteps, "step")));
    return life;
  } catch (const Json::parse_error& error) {
    throw Error(fmt::format("{} is damaged, or is not a saved organism: its JSON breaks off at byte {}", name,
                            error.byte));
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    throw damaged(what.substr(what.find("] ") + 2));
  } catch (const Damage& error) {
    throw damaged(error.what());
  }
}

}  // namespace neurula
