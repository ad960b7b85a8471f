#pragma once

#include "evolve/store.hpp"
#include "report/page/page.hpp"
#include "toolchain/evolve.hpp"

namespace neurula {

/// All that decides the course of a run, in either model.
class RunSettings {
 public:
  /// For a new run. Throws `Error` where the request does not make one.
  static std::unique_ptr<RunSettings> from(const EvolveRequest& request);
  /// For a resumed run. Throws `Error`, by name, for anything in the request that would change it.
  static std::unique_ptr<RunSettings> from(const evolve::Store::Settings& stored,
                                           const EvolveRequest& request);

  virtual ~RunSettings() = default;

  virtual uint32_t islands() const = 0;
  virtual uint64_t defaultBudget() const = 0;
  virtual bool stopsWhenSolved() const { return true; }
  virtual std::unique_ptr<evolve::Search> makeSearch(const Engine& engine) const = 0;
  /// With `method`, `seed`, `islands`, `world`, and each setting by its name.
  virtual evolve::Store::Settings toStore() const = 0;
  /// The champion's world, with the expectation that it solves the task.
  virtual std::string worldFile() const = 0;
  /// A page that plays a life of the champion.
  virtual void writePage(OutputFile& file, const page::Contents& contents,
                         const ir::Genome& champion) const = 0;
  /// Throws `Error` where there is nothing to search for.
  virtual void validate() const {}
};

/// `base` is a stored world, and the request's own overrides it.
std::unique_ptr<RunSettings> settleLatticeRun(const Setup& base, const EvolveRequest& request);
std::unique_ptr<RunSettings> settleEmbryoRun(const Setup& base, const EvolveRequest& request);

/// Takes the search's own settings out of a request's world. Throws `Error` for one that neither has.
template <class WorldSettings, class SearchSettings>
Setup splitSettings(const Setup& world, SearchSettings& search) {
  Setup rest = world;
  rest.settings.clear();
  for (const Assignment& assignment : world.settings) {
    if (SearchSettings::table().has(assignment.name)) {
      SearchSettings::table().assign(search, assignment);
    } else if (WorldSettings::table().has(assignment.name)) {
      rest.settings.push_back(assignment);
    } else {
      std::vector<std::string> known = SearchSettings::table().names();
      std::ranges::copy(WorldSettings::table().names(), std::back_inserter(known));
      throw SettingsTable<WorldSettings>::unknown(assignment, known);
    }
  }
  return rest;
}

template <class Settings>
void store(const Settings& settings, evolve::Store::Settings& stored) {
  for (const Assignment& setting : Settings::table().valuesOf(settings)) stored[setting.name] = setting.value;
}

}  // namespace neurula
