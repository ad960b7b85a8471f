// The one way to ask for a life, in any model and on any engine.
#pragma once

#include "runtime/scoring/claim.hpp"
#include "runtime/scoring/tally.hpp"

namespace neurula {

/// A genome that is compiled for one world, and ready to live there. Any number of threads may share one.
class Executable {
 public:
  Executable() = default;
  Executable(const Executable&) = delete;
  Executable& operator=(const Executable&) = delete;
  virtual ~Executable() = default;
};

/// What a caller wants to know of a life beyond its outcome. Many requests may share one.
struct LifeQuery {
  std::vector<const Claim*> claims;
  bool timesWiring = false;
  bool hashesOutputs = false;

  /// Whether a life's outcome is too little to answer it.
  bool needsOrganism() const;
};

/// The first step that a task scored, and the last in which a synapse was made. Where scoring began only
/// after wiring had ended, `firstScored` may be `kMaxSteps`.
struct WiringTimes {
  uint64_t firstScored, lastWired;

  friend bool operator==(const WiringTimes&, const WiringTimes&) = default;
};

/// The answers to a `LifeQuery`.
struct LifeFindings {
  std::vector<std::optional<std::string>> failures;  ///< For each claim, as `Claim::failure` gives it.
  std::vector<std::optional<double>> values;  ///< For each claim: its left side, where that has a value.
  std::optional<WiringTimes> wiring;  ///< Nothing with no synapse, or in a model that wires before it scores.
  std::vector<uint64_t> firstSteps;   ///< With `wiring`, for each claim: the first step of any window in it.
  uint64_t outputHash = 0;            ///< Equal for two lives with the same outputs throughout.

  /// Adds the next claim's failure and value, from what was read of its sides.
  void add(const Claim& claim, const std::array<Claim::Reading, 2>& readings);
  bool claimsHold() const;
  friend bool operator==(const LifeFindings&, const LifeFindings&) = default;
};

inline constexpr uint32_t kNoNeuronCap = ~uint32_t{0};

/// One life of a batch. A simulator fills in `errors`, `outcome` and `findings`.
struct LifeRequest {
  const Executable* executable = nullptr;
  uint64_t seed = 0;
  uint32_t neuronCap = kNoNeuronCap;  ///< The life ends with the step in which it has more neurons.
  CaseErrors* errors = nullptr;       ///< Optional. Those of one batch all have as many cases.
  const LifeQuery* query = nullptr;   ///< Optional.
  std::optional<Outcome> outcome;
  LifeFindings findings;
};

}  // namespace neurula
