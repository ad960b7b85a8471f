#include "runtime/world/world_keys.hpp"

#include <array>

namespace neurula {
namespace {

using enum WorldKey::Shape;

// clang-format off
constexpr auto kWorldKeys = std::to_array<WorldKey>({
    {WorldKey::kFile, "version", "The file's format, which is 1."},
    {WorldKey::kFile, "scenario", "A variation on this world, whose keys override the file's.", Tables},
    {WorldKey::kFile, "expect", "What `neurula test` checks, and what a search must achieve.", Tables},
    {"scenario", "name", "What `--scenario` and an expectation call it."},

    {"", "tissue", "The grid of sites, and the sensors and actuators on it.", Table},
    {"", "chemistry", "The settings of the lattice model.", Table},
    {"", "task", "What the sensors are given, and what the actuators should answer.", Table},
    {"", "injury", "It removes neurons at the start of a step.", Tables},

    {"tissue", "size", "The width and the height, such as `\"12x12\"`."},
    {"tissue", "sensors", "A count, or a list of names."},
    {"tissue", "actuators", "A count, or a list of names."},
    {"tissue", "adult_at", "The step from which the organism is an adult, and grows no more."},
    {"tissue", "layout", "Where the sensors and actuators stand: along the `\"edge\"`, or in a `\"grid\"` around the stem cell."},
    {"tissue", "segments", "It makes each sensor and actuator an array of so many cells, and sets the size."},
    {"tissue", "lone_actuator", "With segments: whether there is one actuator, and no array of them."},

    {"chemistry", "diffusion", "The share of a level that spreads to the neighbours in a step."},
    {"chemistry", "field_decay", "The share of a diffusing substrate that is lost in a step."},
    {"chemistry", "emission", "How much of its type's protein a cell gives off in a step."},
    {"chemistry", "protein_decay", "The share of an internal protein that is lost in a step."},
    {"chemistry", "activation_decay", "The share of activation that is lost in a step."},
    {"chemistry", "decay_only_when_idle", "Whether activation is kept whole in a step with any `EXT` or `INH`."},
    {"chemistry", "relaxation", "The rate of `RLX`."},
    {"chemistry", "max_weight", "The cap on a weight."},
    {"chemistry", "threshold", "A level below this counts as none."},
    {"chemistry", "reward_sensor", "Whether there is a sensor that reads the last step's reward."},

    {"task", "name", "A built-in task, such as `\"xor\"`."},
    {"task", "schedule", "A CSV file's path, or its text, with a row for each stretch of a life."},
    {"task", "table", "A CSV or PLA file's path, or its text, with a truth table."},
    {"task", "phase", "A named part of a life.", Tables},
    {"task", "pattern", "A map of the cell types that should grow, with a line for each row of the tissue."},
    {"task", "data", "A CSV file's path, or its text, with a data set. Each row is a trial."},
    {"task", "steps", "It cuts a life short, or holds its last inputs longer, unscored."},
    {"task", "warmup", "How many unscored steps come before a truth table."},
    {"task", "hold", "For how many steps each row is held."},
    {"task", "scored", "How many of the last steps of a truth table's row are scored."},
    {"task", "min_rows", "A truth table is repeated until it has so many rows."},
    {"task", "regrow", "A truth table is shown a second time, after a rest of so many steps."},
    {"task", "tolerance", "How near its target an output must be."},
    {"task", "goal", "The mean return that solves episodes, or the accuracy or R² that solves a data set."},
    {"task", "episodes", "The number of a control task's episodes in a life. Each is a trial."},
    {"task", "noise", "The standard deviation of the noise on each sensor, up to 1."},
    {"task", "target", "The column of `data` that is to be predicted."},
    {"task", "holdout", "The share of the rows of `data` that is kept from the search."},
    {"task", "seed", "The seed that splits `data`, and from which its adult grows."},
    {"task", "ignore", "The columns of `data` that are left out."},
    {"task", "categories", "The columns of `data` that are taken as categories."},
    {"task", "numbers", "The columns of `data` that are taken as numbers."},
    {"task", "missing_target", "What becomes of a row of `data` that has no target."},
    {"task", "columns", "How a column of `data` becomes levels, as a search writes it.", Tables},
    {"task", "held_out_rows", "The numbers of the rows of `data` that are held out, from 1, as a search writes them."},
    {"task", "validation_rows", "The numbers of the rows of `data` that validate, from 1, as a search writes them."},

    {"task.phase", "name", "What a claim calls it."},
    {"task.phase", "steps", "In place of `rows`: a rest of this length."},
    {"task.phase", "rows", "Rows such as `{ steps = 5, spt0 = 1 }`. A list of rows is a trial, which stays together."},
    {"task.phase", "repeat", "How many times the rows are shown."},
    {"task.phase", "shuffle", "Whether the seed shuffles the trials in each repeat."},
    {"task.phase", "scored", "Only so many of the last steps of each row are scored."},

    {"task.columns", "name", "The column's name."},
    {"task.columns", "scale", "Rising values that get evenly spaced levels."},
    {"task.columns", "categories", "The column's different texts."},
    {"task.columns", "missing", "What takes the place of a missing value."},
    {"task.columns", "unit", "What may follow each number in a cell, such as `\"kg\"`."},

    {"injury", "step", "From 0, or a range such as `[100, 140]` from which the seed draws it. With none, it follows a truth table."},
    {"injury", "type", "Only neurons of this type, such as `\"acpt0\"`."},
    {"injury", "x", "Only neurons in these columns, such as `[0, 5]`."},
    {"injury", "y", "Only neurons in these rows, such as `[0, 5]`."},
    {"injury", "share", "Only this share of those neurons, which the seed chooses."},

    {"expect", "name", "What `neurula test` calls it."},
    {"expect", "scenario", "The scenario in which it applies."},
    {"expect", "that", "A claim such as `\"fitness >= 0.9\"`, or a list of claims that must all hold in one life."},
    {"expect", "mean_return", "What the sums of the lives' rewards must reach on average."},
    {"expect", "needs", "The labels of genes. It must fail when any one of them is knocked out."},
    {"expect", "seeds", "How many lives to try, which is 100 by default."},
    {"expect", "share", "The share of those lives that must pass, which is 1 by default."},
});
// clang-format on

}  // namespace

std::span<const WorldKey> worldKeys() { return kWorldKeys; }

std::vector<std::string> keysOf(std::string_view table) {
  std::vector<std::string> names;
  for (const WorldKey& key : kWorldKeys)
    if (key.table == table) names.emplace_back(key.name);
  return names;
}

}  // namespace neurula
