#pragma once

#include "toolchain/model/model.hpp"

namespace neurula {

/// Bowers and Bullinaria's model, of docs/embryo.md.
const Model& embryoModel();

}  // namespace neurula
