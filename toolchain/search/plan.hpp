#pragma once

#include "evolve/store/store.hpp"
#include "toolchain/model/model.hpp"
#include "toolchain/search/request.hpp"

namespace neurula {

/// All that decides the course of a run, in any model. Each function throws `Error`.
class SearchPlan {
 public:
  /// For a new run. It refuses a task that no search could solve, and says why.
  static SearchPlan forNewRun(const EvolveRequest& request);
  /// For a run that has been stored. It refuses, by name, anything in the request that would change it.
  static SearchPlan forStoredRun(const evolve::StoredSettings& stored, const EvolveRequest& request = {});

  /// The method of a run that has been stored.
  static const evolve::Method& methodIn(const evolve::StoredSettings& stored);

  const Model& model() const { return *model_; }
  const evolve::Criteria& criteria() const { return problem_->criteria; }
  const std::shared_ptr<const evolve::Problem>& problem() const { return problem_; }
  /// The first world as its files give it. That of the criteria may have a program's own fitness.
  const World& firstWorld() const { return *worlds_.front().world; }
  uint32_t islands() const { return islands_; }
  uint64_t defaultBudget() const { return method_->defaultBudget; }
  /// `engine` must outlive the search.
  std::unique_ptr<evolve::Search> makeSearch(const Engine& engine) const {
    return method_->makeSearch(problem_, engine);
  }

  /// With `method`, `seed`, `islands`, `world`, and each setting by its name.
  evolve::StoredSettings toStore() const;
  /// The champion's world file, with the goal as its expectations.
  std::string championsWorld() const;

 private:
  struct NamedSetup {
    std::string scenario;
    Setup setup;
  };

  /// The scenarios of a world file that a search lives in: the one that is named, or else all.
  static std::vector<NamedSetup> setupsOf(const WorldFile& file, const std::string& scenario);
  /// The stored scenarios, as a request's world file would change them.
  static std::vector<NamedSetup> changedSetups(const std::vector<NamedSetup>& stored,
                                               const EvolveRequest& request);
  /// Of the request, it takes the changes to the world and what else decides the run's course.
  SearchPlan(const std::vector<NamedSetup>& setups, const EvolveRequest& request);
  /// Takes the method's own settings out of `changes`, and returns the values of all of them.
  std::vector<Assignment> takeSettings(Setup& changes) const;
  /// Makes the problem, once the worlds are resolved.
  void pose(const EvolveRequest& request, std::vector<Assignment> settings);

  const Model* model_;
  const evolve::Method* method_;
  uint32_t islands_;
  std::vector<NamedWorld> worlds_;
  std::optional<std::string> customTaskArguments_;  ///< Nothing unless the task is a program's own.
  std::shared_ptr<const OwnFitness> fitness_;
  std::shared_ptr<const evolve::Problem> problem_;
};

/// Refuses the text of a world that is too large to be read again, since a champion is of no use without it.
void requireReadable(const std::string& world);

}  // namespace neurula
