#pragma once

#include "evolve/search.hpp"

namespace neurula::evolve {

struct FinishedEpoch {
  EpochJob job;
  EpochResult result;
  /// Who is answerable for a result that may be false. Empty where it is known to be true.
  std::string author;
};

/// Has epochs lived, here or elsewhere, and hands them back in any order. One thread uses it.
class Executor {
 public:
  virtual ~Executor() = default;

  virtual void submit(EpochJob job) = 0;
  /// Gives each job back once. It gives nothing after a short wait, or once `stop` is set. What an epoch
  /// throws comes out here.
  virtual std::optional<FinishedEpoch> collect(const std::atomic<bool>& stop) = 0;
  /// Forgets every job that it has not given back.
  virtual void abandon() = 0;
  /// Makes sure of a result that has an author, and returns whether it had to be corrected.
  virtual bool corrects(FinishedEpoch& /*epoch*/, const std::atomic<bool>& /*stop*/) { return false; }
};

/// `search` must outlive it.
std::unique_ptr<Executor> makeThreadExecutor(const Search& search, uint32_t threads);

}  // namespace neurula::evolve
