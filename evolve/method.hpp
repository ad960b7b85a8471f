#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace neurula::evolve {

/// `Lexicase` is for the lattice model and `Direct` for the embryo's. Each model has a `Paper` of its own.
enum class Method : uint8_t { Lexicase, Paper, Direct };

inline constexpr std::array<std::string_view, 3> kMethodNames{"lexicase", "paper", "direct"};

constexpr std::string_view nameOf(Method method) { return kMethodNames[static_cast<size_t>(method)]; }

}  // namespace neurula::evolve
