#pragma once

#include "runtime/data/encoding.hpp"

namespace neurula {

/// The C that follows a network from `printC`, with the same prefix, where its world has a data set. It
/// encodes one row of raw values, holds that for `hold` steps, and decodes the outputs.
std::string printPredictor(const Encoding& encoding, uint32_t hold, const std::string& prefix);

}  // namespace neurula
