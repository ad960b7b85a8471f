// Values as bytes that are the same on every machine.
#pragma once

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>

#include "evolve/search.hpp"

namespace neurula::evolve {

template <class T>
Bytes pack(const T& value) {
  std::ostringstream stream;
  cereal::PortableBinaryOutputArchive{stream}(value);
  return std::move(stream).str();
}

template <class T>
T unpack(const Bytes& bytes) {
  T value;
  std::istringstream stream(bytes);
  cereal::PortableBinaryInputArchive{stream}(value);
  return value;
}

}  // namespace neurula::evolve
