#pragma once

#include <string>
#include <string_view>

#include "runtime/adult/circuit_kernel.hpp"

namespace neurula::python {

/// An adult's circuit and its medium as bytes. They are only for a fork of this process, which trusts them.
std::string packAdult(const adult::Circuit& circuit, const adult::Backend& backend);

/// What `packAdult` was given.
struct UnpackedAdult {
  adult::Circuit circuit;
  Medium medium;
  ir::SimdLevel level;
};

UnpackedAdult unpackAdult(std::string_view bytes);

}  // namespace neurula::python
