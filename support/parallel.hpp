#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace neurula {

/// A fixed number of threads. With one, it never starts oneTBB, which would take a millisecond.
class Threads {
 public:
  /// 0 means one for each core.
  explicit Threads(uint32_t count) : count_(count == 0 ? tbb::info::default_concurrency() : count) {
    if (count_ == 1) return;
    limit_.emplace(tbb::global_control::max_allowed_parallelism, count_);
    arena_.emplace(static_cast<int>(count_));
  }

  uint32_t count() const { return count_; }

  /// Calls `work(index, thread)` for every index below `end`. No two calls at one time have the same
  /// `thread`, which is below `count()`. An exception comes out here.
  template <class Work>
  void forEach(size_t end, const Work& work) {
    if (!arena_ || end <= 1) {
      for (size_t index = 0; index < end; ++index) work(index, 0);
      return;
    }
    const auto call = [&](size_t index) { work(index, tbb::this_task_arena::current_thread_index()); };
    arena_->execute([&] { tbb::parallel_for(size_t{0}, end, call, tbb::simple_partitioner()); });
  }

 private:
  uint32_t count_;
  std::optional<tbb::global_control> limit_;
  std::optional<tbb::task_arena> arena_;
};

}  // namespace neurula
