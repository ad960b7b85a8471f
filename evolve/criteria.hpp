#pragma once

#include "runtime/world/world_writer.hpp"
#include "support/settings.hpp"

namespace neurula::evolve {

/// What a search must achieve, in all of its scenarios. Where any scenario has expectations, those are the
/// goal. Otherwise each task's own rule is. A *life* of a search is one seed lived in every scenario.
///
/// A world that can have any number of segments becomes a scenario for each of several sizes, smallest first.
class Criteria {
 public:
  struct Scenario {
    std::shared_ptr<const World> world;
    std::vector<Expectation> expectations;  ///< What must hold there, each over `seeds()` lives.
    LifeQuery query;                        ///< The claims of those, in order.
    std::optional<ConstantBaseline> baseline;
    bool isScored = false;
    /// For one size of several: the scenario of the next smaller size, where there is one.
    std::optional<size_t> smaller;
  };

  /// There must be at least one world, and all must be of one model.
  explicit Criteria(std::span<const NamedWorld> worlds);
  Criteria(Criteria&&) = default;

  std::span<const Scenario> scenarios() const { return scenarios_; }
  /// The first scenarios, which give a genome its figures. The rest are large sizes, whose lives take long,
  /// and in which a genome is tried only once it is right in all of these.
  std::span<const Scenario> measuredScenarios() const { return std::span(scenarios_).first(measured_); }
  /// The first world as it was given.
  const World& firstWorld() const { return *firstWorld_; }
  /// The cells that every scenario has, and so the only ones that a genome may name.
  ir::Periphery periphery() const { return periphery_; }
  bool admits(const ir::Genome& genome) const;

  /// False for episodes with no goal, which nothing solves.
  bool hasGoal() const { return hasGoal_; }
  /// Whether the goal is the world's expectations.
  bool isUsers() const { return isUsers_; }
  /// How many lives a verdict takes.
  uint64_t seeds() const { return seeds_; }
  /// How many lives tell as much as so many would: one, where a genome has the same life with every seed.
  template <class Count>
  Count livesFor(Count lives) const {
    return dependsOnSeed_ ? lives : std::min<Count>(lives, 1);
  }
  /// For a data set, a mean squared error too small to matter, and otherwise 0. It is added to an error
  /// before a gain is measured as a share of that, since a perfect fit of some rows says little of others.
  double negligibleError() const;
  /// Whether champions rank by merit alone. Otherwise a champion's fitness must not fall either.
  bool ranksByMerit() const { return firstWorld().goal.isDataSet || measured_ < scenarios_.size(); }
  /// Whether a champion that meets the goal clearly could still fail `neurula test` by bad luck. The rule for
  /// targets leaves room for a few failures, and others may not.
  bool leavesNoRoom() const { return isUsers_ || firstWorld().goal.isEpisodic; }

  /// How far one life in a scenario is above what the goal asks on average. The goal is met where the mean of
  /// this is at least 0. Unless `isUsers`, the life needs no findings.
  double surplus(size_t scenario, const LifeRequest& life) const;

 private:
  /// `isGiven` is false for another size of a given world, which the world's expectations do not speak of.
  void add(const std::shared_ptr<const World>& world, bool isGiven, std::optional<size_t> smaller);

  std::shared_ptr<const World> firstWorld_;
  std::vector<Scenario> scenarios_;
  size_t measured_ = 0;
  ir::Periphery periphery_;
  uint64_t seeds_ = Expectation().seeds;
  bool isUsers_ = false;
  bool hasGoal_ = false;
  bool dependsOnSeed_ = false;
};

/// All that decides the course of a search, besides its method and its number of islands.
struct Problem {
  Criteria criteria;
  std::vector<Assignment> settings;  ///< The method's.
  uint64_t seed = 0;
  std::vector<ir::Genome> ancestors;  ///< In place of random founders.
};

}  // namespace neurula::evolve
