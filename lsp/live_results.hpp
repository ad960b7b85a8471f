#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "lsp/analysis.hpp"
#include "lsp/transport.hpp"

namespace neurula::lsp {

/// Answers requests for inlay hints and code lenses from a short life of the genome. The life runs on a
/// thread of its own and within a budget, so it never delays the answer to anything else.
class LiveResults {
 public:
  enum class Kind : uint8_t { Hints, Lenses };

  explicit LiveResults(Transport& transport) : transport_(transport), thread_([this] { serve(); }) {}
  ~LiveResults();

  /// Hints are given for the genes that touch `range`.
  void ask(Json id, Kind kind, std::shared_ptr<const Analysis> analysis, Span range);
  /// These answer at once, with an error, the requests that they name and that are still waiting.
  void cancel(const Json& id);
  void forget(const std::string& uri);
  void cancelAll();

 private:
  struct Request {
    Json id;
    Kind kind;
    std::shared_ptr<const Analysis> analysis;
    Span range;
  };

  template <class Test>
  void abandon(ResponseError::Code code, Test test);
  void serve();

  Transport& transport_;
  std::mutex mutex_;
  std::condition_variable asked_;
  std::deque<Request> waiting_;
  std::atomic<bool> interrupted_ = false;  ///< The life under way is no longer wanted.
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace neurula::lsp
