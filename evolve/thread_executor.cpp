#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>
#include <utility>

#include "evolve/executor.hpp"

namespace neurula::evolve {
namespace {

class ThreadExecutor final : public Executor {
 public:
  ThreadExecutor(const Search& search, uint32_t threads) : search_(search), mostThreads_(threads) {}
  ~ThreadExecutor() override { abandon(); }

  void submit(EpochJob job) override {
    if (threads_.size() < mostThreads_) threads_.emplace_back(&ThreadExecutor::serve, this);
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    submitted_.notify_one();
  }

  std::optional<FinishedEpoch> collect(const std::atomic<bool>& /*stop*/) override {
    constexpr std::chrono::milliseconds kShortWait(20);
    std::unique_lock lock(mutex_);
    if (!progressed_.wait_for(lock, kShortWait, [&] { return failure_ || !finished_.empty(); }))
      return std::nullopt;
    if (failure_) std::rethrow_exception(failure_);
    FinishedEpoch epoch = std::move(finished_.front());
    finished_.pop_front();
    return epoch;
  }

  void abandon() final {
    {
      const std::scoped_lock lock(mutex_);
      dismissed_ = true;
      submitted_.notify_all();
    }
    threads_.clear();
    jobs_.clear();
    finished_.clear();
    dismissed_ = false;
  }

 private:
  void serve() {
    try {
      const std::unique_ptr<Worker> worker = search_.makeWorker();
      while (std::optional<EpochJob> job = take()) {
        EpochResult result = worker->runEpoch(*job, dismissed_);
        const std::scoped_lock lock(mutex_);
        finished_.push_back({std::move(*job), std::move(result)});
        progressed_.notify_one();
      }
    } catch (...) {
      const std::scoped_lock lock(mutex_);
      if (!failure_ && !dismissed_) failure_ = std::current_exception();
      progressed_.notify_one();
    }
  }

  std::optional<EpochJob> take() {
    std::unique_lock lock(mutex_);
    submitted_.wait(lock, [&] { return dismissed_ || !jobs_.empty(); });
    if (dismissed_ || failure_) return std::nullopt;
    EpochJob job = std::move(jobs_.front());
    jobs_.pop_front();
    return job;
  }

  const Search& search_;
  const uint32_t mostThreads_;

  std::mutex mutex_;
  std::condition_variable submitted_, progressed_;
  std::deque<EpochJob> jobs_;
  std::deque<FinishedEpoch> finished_;
  std::exception_ptr failure_;
  std::atomic<bool> dismissed_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace

std::unique_ptr<Executor> makeThreadExecutor(const Search& search, uint32_t threads) {
  return std::make_unique<ThreadExecutor>(search, threads);
}

}  // namespace neurula::evolve
