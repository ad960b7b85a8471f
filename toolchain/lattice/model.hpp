#pragma once

#include "toolchain/model/model.hpp"

namespace neurula {

/// Astor and Adami's model, of docs/model.md.
const Model& latticeModel();

}  // namespace neurula
