// Values as bytes that are the same on every machine. The layout is that of cereal's portable binary archive.
#pragma once

#include <bit>
#include <cereal/cereal.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/utility.hpp>
#include <cmath>
#include <cstring>

#include "evolve/search.hpp"
#include "support/error.hpp"

namespace neurula::evolve {

static_assert(std::endian::native == std::endian::little);

inline void requireValid(bool isValid) {
  if (!isValid) throw Error("a search's data is damaged");
}

/// False for what no fitness or error can be.
inline bool isPlausibleScore(double value) { return std::isfinite(value); }

class Packer : public cereal::OutputArchive<Packer, cereal::AllowEmptyClassElision> {
 public:
  explicit Packer(Bytes& bytes) : OutputArchive(this), bytes_(bytes) {}
  void write(const void* data, size_t size) { bytes_.append(static_cast<const char*>(data), size); }

 private:
  Bytes& bytes_;
};

/// Unlike cereal's own readers, it believes no length, so memory stays in proportion to the bytes.
class Unpacker : public cereal::InputArchive<Unpacker, cereal::AllowEmptyClassElision> {
 public:
  explicit Unpacker(std::string_view bytes) : InputArchive(this), rest_(bytes) {}

  size_t left() const { return rest_.size(); }
  void read(void* data, size_t size) {
    requireValid(size <= left());
    rest_.remove_prefix(rest_.copy(static_cast<char*>(data), size));
  }

 private:
  std::string_view rest_;
};

template <class T>
concept Number = std::is_arithmetic_v<T>;

void save(Packer& packer, const Number auto& value) { packer.write(&value, sizeof value); }

template <Number T>
void load(Unpacker& unpacker, T& value) {
  std::conditional_t<std::is_same_v<T, bool>, uint8_t, T> stored{};
  unpacker.read(&stored, sizeof stored);
  value = static_cast<T>(stored);
}

template <class T>
void save(Packer& packer, const cereal::BinaryData<T>& block) {
  packer.write(block.data, block.size);
}

template <class T>
void load(Unpacker& unpacker, cereal::BinaryData<T>& block) {
  unpacker.read(block.data, block.size);
}

template <class T>
void save(Packer& packer, const cereal::SizeTag<T>& tag) {
  packer(tag.size);
}

template <class T>
void load(Unpacker& unpacker, cereal::SizeTag<T>& tag) {
  unpacker(tag.size);
  requireValid(tag.size <= unpacker.left());
}

template <class Archive, class T, size_t size>
void serialize(Archive& archive, std::array<T, size>& list) {
  for (T& element : list) archive(element);
}

template <class Archive, class T>
void serialize(Archive& archive, cereal::NameValuePair<T>& pair) {
  archive(pair.value);
}

template <class T>
void save(Packer& packer, const std::vector<T>& list) {
  packer(uint64_t{list.size()});
  if constexpr (Number<T>) {
    packer.write(list.data(), list.size() * sizeof(T));
  } else {
    for (const T& element : list) packer(element);
  }
}

template <class T>
void load(Unpacker& unpacker, std::vector<T>& list) {
  constexpr uint64_t kMostReserved = 64;
  uint64_t size = 0;
  unpacker(size);
  if constexpr (Number<T>) {
    requireValid(size <= unpacker.left() / sizeof(T));
    list.resize(size);
    unpacker.read(list.data(), size * sizeof(T));
  } else {
    list.clear();
    list.reserve(std::min(size, kMostReserved));
    while (list.size() < size) unpacker(list.emplace_back());
  }
}

inline constexpr uint8_t kLittleEndianMark = 1;

template <class T>
Bytes pack(const T& value) {
  Bytes bytes;
  Packer{bytes}(kLittleEndianMark, value);
  return bytes;
}

/// Throws `Error` where the bytes are not those of one `T`.
template <class T>
T unpack(std::string_view bytes) {
  uint8_t mark = 0;
  T value;
  Unpacker unpacker(bytes);
  unpacker(mark, value);
  requireValid(mark == kLittleEndianMark && unpacker.left() == 0);
  return value;
}

/// For what may have come from another machine: it also throws unless `isValid(context...)`.
template <class T>
T unpackValid(std::string_view bytes, const auto&... context) {
  T value = unpack<T>(bytes);
  requireValid(value.isValid(context...));
  return value;
}

}  // namespace neurula::evolve

namespace neurula::ir {

template <class Archive>
void save(Archive& archive, const Genome& genome) {
  archive(encode(genome));
}

template <class Archive>
void load(Archive& archive, Genome& genome) {
  std::vector<uint32_t> words;
  archive(words);
  std::optional<Genome> decoded = decode(words);
  evolve::requireValid(decoded.has_value());
  genome = std::move(*decoded);
}

}  // namespace neurula::ir

CEREAL_SETUP_ARCHIVE_TRAITS(neurula::evolve::Unpacker, neurula::evolve::Packer)
