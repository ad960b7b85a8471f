#include "python/core/packed_adult.hpp"

#include <type_traits>

#include "evolve/serialization.hpp"

namespace neurula::python {
namespace {

/// Writes values to an archive, or reads them from one. Plain data goes as it lies in memory.
template <class Archive>
class Transfer {
 public:
  explicit Transfer(Archive& archive) : archive_(archive) {}

  void operator()(auto&... values) { (transfer(values), ...); }

 private:
  template <class T>
    requires std::is_trivially_copyable_v<T>
  void transfer(T& value) {
    archive_(cereal::binary_data(&value, sizeof value));
  }

  template <class T>
  void transfer(std::vector<T>& list) {
    size_t size = list.size();
    transfer(size);
    list.resize(size);
    for (T& element : list) transfer(element);
  }

  void transfer(adult::Circuit::Field& field) {
    auto& [substrate, number, initial, readings, deposits] = field;
    (*this)(substrate, number, initial, readings, deposits);
  }

  void transfer(adult::Circuit& circuit) {
    auto& [nodes, inputs, outputs, states, fields] = circuit;
    (*this)(nodes, inputs, outputs, states, fields);
  }

  Archive& archive_;
};

/// All that an `UnpackedAdult` is made from.
struct AdultParts {
  adult::Circuit circuit;
  Size size;
  Medium::Coefficients coefficients;
  ir::SimdLevel level;

  template <class Archive>
  void serialize(Archive& archive) {
    Transfer<Archive>{archive}(circuit, size, coefficients, level);
  }
};

}  // namespace

std::string packAdult(const adult::Circuit& circuit, const adult::Backend& backend) {
  const Medium& medium = backend.medium;
  return evolve::pack(AdultParts{
      circuit, medium.grid().size(), {medium.kept(), medium.shared(), medium.threshold()}, backend.level});
}

UnpackedAdult unpackAdult(std::string_view bytes) {
  auto [circuit, size, coefficients, level] = evolve::unpack<AdultParts>(bytes);
  return {std::move(circuit), Medium(size, coefficients, level), level};
}

}  // namespace neurula::python
