#pragma once

#include "evolve/method.hpp"
#include "runtime/embryo/trainer.hpp"

namespace neurula::evolve {

/// `paper` and `direct`, for worlds of the embryo model.
std::span<const Method> embryoMethods();

using LearnerFactory = std::function<std::unique_ptr<embryo::Learner>(const embryo::World&)>;

/// The search of one of those methods. With `makeLearner`, it trains with that in place of the tuned learner.
std::unique_ptr<Search> makeEmbryoSearch(std::shared_ptr<const Problem> problem, const Engine& engine,
                                         bool isDirect, LearnerFactory makeLearner = {});

}  // namespace neurula::evolve
