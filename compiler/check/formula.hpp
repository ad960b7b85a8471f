#pragma once

#include "compiler/check/module.hpp"
#include "support/error.hpp"

namespace neurula {

/// A gene's condition in plain words and arithmetic, with the file's own names:
/// `min(1, eNT + NT1) * 0.5, in acpt0 only`.
std::string formulaOf(const Module& module, uint32_t gene);

/// "gene wire", or "the gene on line 7".
std::string nameOfGene(const Module& module, uint32_t gene);

/// The gene with this label, or else the one at this place, from 1.
std::optional<uint32_t> lookUpGene(const Module& module, std::string_view label);
/// The same, but throws `Error` at `origin` where there is none.
uint32_t findGene(const Module& module, std::string_view label, const Origin& origin);

}  // namespace neurula
