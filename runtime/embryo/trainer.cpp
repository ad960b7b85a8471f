#include "runtime/embryo/trainer.hpp"

#include <cmath>
#include <numeric>
#include <optional>

namespace neurula::embryo {
namespace {

/// The course of one of the networks that a learner has.
class Course {
 public:
  Course(Learner& learner, size_t trainee, const World& world)
      : learner_(learner), trainee_(trainee), world_(world) {}

  Learning examine(uint32_t firstOutput, uint32_t outputs) const {
    Learning result;
    for (uint32_t pattern = 0; pattern < world_.patterns.size(); ++pattern)
      result.note(learner_.respond(trainee_, pattern).subspan(firstOutput, outputs),
                  world_.patterns.expected(pattern).subspan(firstOutput, outputs),
                  std::span(world_.goal.tolerances).subspan(firstOutput, outputs));
    return result;
  }

  std::vector<Learning> examineEachArray() const {
    std::vector<Learning> arrays;
    for (uint32_t first = 0; const Size array : world_.outputArrays) {
      arrays.push_back(examine(first, array.sites()));
      first += array.sites();
    }
    return arrays;
  }

  /// The pattern that was wrong after the last epoch usually still is, so this seldom looks at more than two.
  bool anyPatternIsWrong() {
    for (size_t left = world_.patterns.size(); left > 0; --left) {
      Learning seen;
      seen.note(learner_.respond(trainee_, hardest_), world_.patterns.expected(hardest_),
                world_.goal.tolerances);
      if (seen.wrongOutputs > 0) return true;
      hardest_ = (hardest_ + 1) % world_.patterns.size();
    }
    return false;
  }

  bool isOver() const { return result_.has_value(); }
  void end(uint32_t epoch) {
    result_ = examine(0, world_.outputs());
    result_->epochs = epoch;
  }
  const Learning& result() const { return result_.value(); }

 private:
  Learner& learner_;
  size_t trainee_;
  const World& world_;
  uint32_t hardest_ = 0;
  std::optional<Learning> result_;
};

/// Trains those that the learner has just started on. One that has learned goes on with the others, unheeded.
void trainAbreast(Learner& learner, std::span<const Trainee> trainees, const World& world,
                  const Training& how, std::vector<Learning>& results) {
  std::vector<Course> courses;
  std::vector<Random> randoms;
  std::vector orders(trainees.size(), std::vector<uint32_t>(world.patterns.size()));
  for (size_t index = 0; index < trainees.size(); ++index) {
    courses.emplace_back(learner, index, world);
    randoms.emplace_back(trainees[index].seed, Random::Purpose::Task);
    std::iota(orders[index].begin(), orders[index].end(), 0);
  }
  if (how.curve != nullptr) how.curve->push_back(courses.front().examineEachArray());
  uint32_t epoch = 1;
  for (; epoch <= world.settings.epochs && !how.isStopped() && !std::ranges::all_of(courses, &Course::isOver);
       ++epoch) {
    for (size_t index = 0; index < orders.size(); ++index) randoms[index].shuffle(orders[index]);
    learner.learn(orders);
    if (how.curve != nullptr) how.curve->push_back(courses.front().examineEachArray());
    for (Course& course : courses)
      if (!course.isOver() && !course.anyPatternIsWrong()) course.end(epoch);
  }
  for (Course& course : courses) {
    if (!course.isOver()) course.end(epoch);
    results.push_back(course.result());
  }
}

}  // namespace

Learning& Learning::operator+=(const Learning& other) {
  epochs += other.epochs;
  wrongOutputs += other.wrongOutputs;
  squaredError += other.squaredError;
  wrongPatterns += other.wrongPatterns;
  worstError = std::max(worstError, other.worstError);
  return *this;
}

void Learning::note(std::span<const float> outputs, std::span<const float> targets,
                    std::span<const float> tolerances) {
  uint32_t wrong = 0;
  for (size_t index = 0; index < outputs.size(); ++index) {
    const float error = targets[index] - outputs[index];
    squaredError += error * error;
    wrong += std::fabs(error) < tolerances[index] ? 0 : 1;
    worstError = std::max(worstError, std::fabs(error));
  }
  wrongOutputs += wrong;
  wrongPatterns += wrong > 0 ? 1 : 0;
}

std::vector<Learning> train(Learner& learner, std::span<const Trainee> trainees, const World& world,
                            const Training& how) {
  std::vector<Learning> results;
  while (results.size() < trainees.size()) {
    const std::span waiting = trainees.subspan(results.size());
    trainAbreast(learner, waiting.first(learner.reset(waiting)), world, how, results);
  }
  return results;
}

}  // namespace neurula::embryo
