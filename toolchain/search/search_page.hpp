#pragma once

#include <atomic>

#include "report/page/search_story.hpp"
#include "toolchain/search/plan.hpp"
#include "toolchain/search/results.hpp"

namespace neurula {

/// A run's `report.html`. What it is made from must outlive it.
class SearchPage {
 public:
  SearchPage(Path path, const SearchPlan& plan, const evolve::Search& search, const evolve::Store& store,
             page::SearchStory::Recipe recipe);

  /// For a run that goes on, as its store has it now. The page has no life on it, so it is quick to write.
  void writeProgress(const evolve::Checkpoint& checkpoint) const;
  /// For a run that has ended, with a life of its champion. Once `stop` is set, that life gets only a moment
  /// more.
  void writeResult(const EvolveResult& result, const std::atomic<bool>& stop) const;

 private:
  /// All of a story but how the run stands. `module` is the champion's text, checked.
  page::SearchStory storyOf(const std::optional<evolve::Champion>& champion, const Module& module) const;
  std::string title() const;

  Path path_;
  const SearchPlan& plan_;
  const evolve::Search& search_;
  const evolve::Store& store_;
  page::SearchStory::Recipe recipe_;
};

}  // namespace neurula
