#pragma once

#include "toolchain/codegen/grown_adult.hpp"

namespace neurula {

/// The text of one C99 file that steps an adult, and needs no header or library. Every name that it defines
/// starts with `prefix`, which must be an identifier. `title` is for its opening comment, and may be any
/// text.
std::string printC(const GrownAdult& adult, const LatticeWorld& world, const std::string& prefix,
                   std::string_view title);

}  // namespace neurula
