#pragma once

#include "runtime/scoring/claim.hpp"
#include "support/sample.hpp"

namespace neurula {

/// An `[[expect]]` of a world file: what must hold over a number of lives with different seeds.
struct Expectation {
  static constexpr uint64_t kMostSeeds = 1'000'000;

  std::string name;      ///< Empty where it goes by one of its claims.
  std::string scenario;  ///< Empty for the world's default.
  std::vector<Claim> claims;
  /// The labels of genes, without any one of which it must fail.
  std::vector<std::pair<std::string, Origin>> needs;
  uint64_t seeds = 100;
  double share = 1;                  ///< The share of the lives in which all of the claims must hold.
  std::optional<double> meanReturn;  ///< What the lives' total rewards must reach on average.

  /// Its name, or else its first claim.
  std::string title() const;
};

/// Counts lives toward one expectation, and says whether it holds of them.
class Verdict {
 public:
  /// The first life in which a claim failed.
  struct Counterexample {
    uint64_t seed;
    const Claim* claim;
    std::string seen;
  };

  /// `expectation` must outlive it.
  explicit Verdict(const Expectation& expectation) : expectation_(&expectation) {}

  /// `failures` has an entry for each of the expectation's claims, as `Claim::failure` gives it.
  void add(uint64_t seed, const Outcome& outcome, std::span<const std::optional<std::string>> failures);

  const Expectation& expectation() const { return *expectation_; }
  uint64_t lives() const { return returns_.count(); }
  /// The lives in which every claim held and, where a mean return is expected, that one was reached.
  uint64_t passed() const { return passed_; }
  const Sample& returns() const { return returns_; }
  const std::optional<Counterexample>& counterexample() const { return counterexample_; }
  /// In how many of `lives` the claims must hold.
  uint64_t needed(uint64_t lives) const;

  /// Whether the expectation holds of the lives so far.
  bool holds() const { return claimsHold() && returnHolds(); }
  bool claimsHold() const { return lives() - failed_ >= needed(lives()); }
  bool returnHolds() const;
  /// Whether it holds by a margin that luck would seldom give. A search asks this, since one of its many
  /// candidates would meet the bare expectation by chance.
  bool holdsClearly() const;
  /// Whether the rest of the expectation's seeds could not make it hold clearly.
  bool cannotHoldClearly() const;

 private:
  /// How many of `lives` may fail where it is to hold clearly.
  uint64_t fewFailures(uint64_t lives) const;

  const Expectation* expectation_;
  Sample returns_;
  uint64_t passed_ = 0;
  uint64_t failed_ = 0;  ///< The lives in which a claim failed.
  std::optional<Counterexample> counterexample_;
};

}  // namespace neurula
