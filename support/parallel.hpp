#pragma once

#include <tbb/global_control.h>
#include <tbb/info.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_pipeline.h>
#include <tbb/task_arena.h>

#include <functional>
#include <optional>

namespace neurula {

/// A pool with a fixed number of threads. With one, it never starts oneTBB, which would take a millisecond.
class Threads {
 public:
  /// 0 means one for each core.
  explicit Threads(uint32_t count) : count_(count == 0 ? cores() : count) {
    if (count_ == 1) return;
    limit_.emplace(tbb::global_control::max_allowed_parallelism, count_);
    arena_.emplace(static_cast<int>(count_));
  }

  static uint32_t cores() { return tbb::info::default_concurrency(); }
  uint32_t count() const { return count_; }

  /// Calls `work(index, thread)` for every index below `end`. No two calls at one time have the same
  /// `thread`, which is below `count()`. An exception from `work` is thrown again here.
  template <class Work>
  void forEach(size_t end, const Work& work) {
    if (!arena_ || end <= 1) {
      for (size_t index = 0; index < end; ++index) work(index, 0);
      return;
    }
    const auto call = [&](size_t index) { work(index, tbb::this_task_arena::current_thread_index()); };
    arena_->execute([&] { tbb::parallel_for(size_t{0}, end, call, tbb::simple_partitioner()); });
  }

  /// Calls `work(index)` for every index below `end`, and gives an index to the same thread each time where
  /// it can. Work that `forEach` or `stream` has called may call this.
  void share(size_t end, const std::function<void(size_t)>& work) {
    if (!arena_ || end <= 1) return forEach(end, [&](size_t index, size_t /*thread*/) { work(index); });
    arena_->execute([&] {
      tbb::this_task_arena::isolate(
          [&] { tbb::parallel_for(size_t{0}, end, work, tbb::static_partitioner()); });
    });
  }

  /// Takes items from `next` until it gives nothing, and calls `work(item, thread)` for each as `forEach`
  /// would. The functions that those calls return are called one at a time, in the items' order. At most
  /// `window` items are under way.
  template <class Next, class Work>
  void stream(size_t window, Next next, const Work& work) {
    using Item = std::invoke_result_t<Next>;
    using Delivery = std::function<void()>;
    if (!arena_) {
      while (Item item = next()) work(std::move(*item), 0)();
      return;
    }
    const auto take = [&](tbb::flow_control& flow) {
      Item item = next();
      if (!item) flow.stop();
      return item;
    };
    const auto call = [&](Item item) -> Delivery {
      return work(std::move(*item), tbb::this_task_arena::current_thread_index());
    };
    const auto deliver = [](const Delivery& delivery) { delivery(); };
    arena_->execute([&] {
      using enum tbb::filter_mode;
      tbb::parallel_pipeline(window, tbb::make_filter<void, Item>(serial_in_order, take) &
                                         tbb::make_filter<Item, Delivery>(parallel, call) &
                                         tbb::make_filter<Delivery, void>(serial_in_order, deliver));
    });
  }

 private:
  uint32_t count_;
  std::optional<tbb::global_control> limit_;
  std::optional<tbb::task_arena> arena_;
};

}  // namespace neurula
