// The table of models: all that the compiler and the editor need to know of how one differs from another,
// apart from their operations, which are in operations.hpp.
#pragma once

#include <array>
#include <optional>
#include <string_view>

#include "compiler/ir/operand.hpp"

namespace neurula::ir {

enum class Model : uint8_t { Lattice, Embryo };

/// The model of a genome that has no `model` statement.
inline constexpr Model kDefaultModel = Model::Lattice;

/// The most arrays of outputs that an embryo can have.
inline constexpr uint32_t kMostOutputArrays = 4;

struct ModelTraits {
  Model model;
  std::string_view name;  ///< As it is written after `model`.
  std::string_view summary;
  /// The first word of a stored genome, which must be too large for a gene's length. It never changes. The
  /// default model has none.
  std::optional<uint32_t> storedMark;
  /// Every kind of operand that its genomes can have.
  KindSet operandKinds;

  /// How many types of sensor and of actuator express the genome, as its neurons do.
  uint32_t expressingSensorTypes = 0;
  uint32_t expressingActuatorTypes = 0;
  /// Whether a genome with no world gets just the sensors and actuators that it names.
  bool genomeSizesPeriphery = false;
  /// Whether a daughter starts with her mother's internal proteins. If not, she starts with none.
  bool daughterInheritsProteins = false;
  /// Whether only lack of room ends cell division.
  bool divisionIsUnlimited = false;
  /// Whether `check --paper` has a notation to compare a genome with.
  bool hasPaperNotation = false;

  // Words for messages:
  std::string_view sensorNoun;
  std::string_view actuatorNoun;
  std::string_view wrongModelHint;   ///< For a genome of this model that uses another's notation.
  std::string_view largeNumberHint;  ///< For an atom's number that is above 1.

  constexpr bool peripheryExpressesGenome() const {
    return expressingSensorTypes + expressingActuatorTypes > 0;
  }
};

/// In the order of `Model`.
inline constexpr auto kModels = std::to_array<ModelTraits>({
    {.model = Model::Lattice,
     .name = "lattice",
     .summary = "Astor and Adami's model",
     .operandKinds = kReadable | KindSet{Kind::Number, Kind::None},
     .genomeSizesPeriphery = true,
     .divisionIsUnlimited = true,
     .hasPaperNotation = true,
     .sensorNoun = "sensor",
     .actuatorNoun = "actuator",
     .wrongModelHint = "an embryo's genome starts with `model embryo`",
     .largeNumberHint = "to multiply by more than 1, give the command a gain, as in `EXT[2]`"},
    {.model = Model::Embryo,
     .name = "embryo",
     .summary = "Bowers and Bullinaria's model",
     .storedMark = 0xFFFF'FFFF,
     .operandKinds =
         kNeuronTypes | kProteins |
         KindSet{Kind::SensorType, Kind::ActuatorType, Kind::Axis, Kind::Exponent, Kind::Number, Kind::None},
     .expressingSensorTypes = 1,
     .expressingActuatorTypes = kMostOutputArrays,
     .daughterInheritsProteins = true,
     .sensorNoun = "input array",
     .actuatorNoun = "output array",
     .wrongModelHint = "`model embryo` at its top chooses that",
     .largeNumberHint = "to multiply by more than 1, repeat the command, as in `PRD[ip0]*2`"},
});

constexpr const ModelTraits& traitsOf(Model model) { return kModels[static_cast<size_t>(model)]; }
constexpr std::string_view nameOf(Model model) { return traitsOf(model).name; }

/// The model of this name, in any letter case.
std::optional<Model> parseModel(std::string_view name);

}  // namespace neurula::ir
