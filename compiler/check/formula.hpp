#pragma once

#include "compiler/check/module.hpp"

namespace neurula {

/// A gene's condition in plain words and arithmetic, with the file's own names:
/// `min(1, eNT + NT1) * 0.5, in acpt0 only`.
std::string formulaOf(const Module& module, uint32_t gene);

/// "gene wire", or "the gene on line 7".
std::string nameOfGene(const Module& module, uint32_t gene);

}  // namespace neurula
