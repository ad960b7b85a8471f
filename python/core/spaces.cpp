#include "python/core/spaces.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace neurula::python {
namespace {

using Shape = std::vector<py::ssize_t>;
using Doubles = py::array_t<double, py::array::c_style | py::array::forcecast>;

template <class Array>
auto valuesOf(const Array& array) {
  return std::span(array.data(), static_cast<size_t>(array.size()));
}

float toLevel(double value) {
  if (std::isnan(value)) throw Error("an observation is not a number");
  return static_cast<float>(std::clamp(value, 0.0, 1.0)) + 0.0F;  // -0 becomes 0.
}

[[noreturn]] void refuseObservation(py::handle observation, std::string_view space) {
  throw Error(fmt::format("the observation {} is not in its space, {}",
                          printable(std::string(py::str(observation))), printable(space)));
}

/// What the spaces of arrays have in common.
class ArraySpace : public Space {
 public:
  /// Messages call the space by its `name`.
  ArraySpace(std::string name, Shape shape, py::object dtype)
      : name_(std::move(name)),
        shape_(std::move(shape)),
        dtype_(std::move(dtype)),
        size_(std::reduce(shape_.begin(), shape_.end(), size_t{1}, std::multiplies())) {}

  size_t sensors() const override { return size_; }

 protected:
  const std::string& name() const { return name_; }

  /// The observation as an array that has the size of this space.
  template <class Array>
  Array read(py::handle observation) const {
    const Array array = Array::ensure(observation);
    if (!array) refuseObservation(observation, name_);
    if (static_cast<size_t>(array.size()) != size_)
      throw Error(fmt::format("an observation has the size {}, and its space, {}, has {}", array.size(),
                              printable(name_), size_));
    return array;
  }

  /// An array of this space's shape and type. It asks `valueAt(index)` for each element, in order.
  py::object makeArray(auto valueAt) const {
    py::array_t<decltype(valueAt(size_t{0}))> array(shape_);
    for (size_t index = 0; index < size_; ++index) array.mutable_data()[index] = valueAt(index);
    return array.attr("astype")(dtype_);
  }

 private:
  std::string name_;
  Shape shape_;
  py::object dtype_;
  size_t size_;
};

/// Values that are levels already, as those of an environment with no spaces are.
class LevelSpace : public ArraySpace {
 public:
  using ArraySpace::ArraySpace;

  void sense(py::handle observation, std::span<float> levels) const override {
    std::ranges::transform(valuesOf(read<Levels>(observation)), levels.begin(), toLevel);
  }
  py::object act(std::span<const float> outputs) const override { return arrayOf(outputs); }
};

/// A `MultiBinary`.
class BitSpace final : public LevelSpace {
 public:
  using LevelSpace::LevelSpace;

  py::object act(std::span<const float> outputs) const override {
    return makeArray([&](size_t index) { return outputs[index] > 0.5F; });
  }
};

/// A `MultiDiscrete`, whose every element is one of a range of whole numbers.
class ChoiceSpace : public ArraySpace {
 public:
  /// The first number of a range, and how many it has.
  using Range = std::pair<int64_t, size_t>;

  ChoiceSpace(std::string name, Shape shape, py::object dtype, std::vector<Range> ranges)
      : ArraySpace(std::move(name), std::move(shape), std::move(dtype)), ranges_(std::move(ranges)) {
    for (const auto& [first, count] : ranges_) {
      sensors_ += count;
      actuators_ += actuatorsFor(count);
    }
  }

  size_t sensors() const override { return sensors_; }
  size_t actuators() const override { return actuators_; }

  void sense(py::handle observation, std::span<float> levels) const override {
    const auto array = read<Doubles>(observation);
    const double* value = array.data();
    std::ranges::fill(levels, 0.0F);
    for (const auto& [first, count] : ranges_) {
      const double choice = *value++ - static_cast<double>(first);
      if (choice != std::floor(choice) || choice < 0 || choice >= static_cast<double>(count))
        refuseObservation(observation, name());
      levels[static_cast<size_t>(choice)] = 1;
      levels = levels.subspan(count);
    }
  }

  py::object act(std::span<const float> outputs) const override {
    return makeArray([&](size_t index) { return takeChoice(index, outputs); });
  }

 protected:
  /// The number that an element takes. Its outputs are the first ones, and are dropped from `outputs`.
  int64_t takeChoice(size_t index, std::span<const float>& outputs) const {
    const auto [first, count] = ranges_[index];
    const std::span own = outputs.first(actuatorsFor(count));
    outputs = outputs.subspan(own.size());
    return first + (count == 2 ? int64_t{own[0] > 0.5F} : std::ranges::max_element(own) - own.begin());
  }

 private:
  static size_t actuatorsFor(size_t choices) { return choices == 2 ? 1 : choices; }

  std::vector<Range> ranges_;
  size_t sensors_ = 0, actuators_ = 0;
};

/// A `Discrete`, whose action is a Python `int`.
class SingleChoiceSpace final : public ChoiceSpace {
 public:
  SingleChoiceSpace(std::string name, Range range) : ChoiceSpace(std::move(name), {}, py::none(), {range}) {}

  py::object act(std::span<const float> outputs) const override { return py::int_(takeChoice(0, outputs)); }
};

/// A `Box`. It can be an action only where every element has both bounds.
class BoxSpace : public ArraySpace {
 public:
  /// The low and the high one, where an element has both.
  using Bounds = std::optional<std::pair<double, double>>;

  BoxSpace(std::string name, Shape shape, py::object dtype, std::vector<Bounds> bounds)
      : ArraySpace(std::move(name), std::move(shape), std::move(dtype)), bounds_(std::move(bounds)) {}

  void sense(py::handle observation, std::span<float> levels) const override {
    if (py::isinstance<Levels>(observation)) return scale(valuesOf(read<Levels>(observation)), levels);
    scale(valuesOf(read<Doubles>(observation)), levels);
  }

  py::object act(std::span<const float> outputs) const override {
    return makeArray([&](size_t index) {
      const auto [low, high] = bounds_[index].value();
      return std::min(low + outputs[index] * (high - low), high);  // Rounding can take the sum past `high`.
    });
  }

 private:
  /// Maps all numbers, infinite ones too, to [0, 1].
  template <class Real>
  static Real squashed(Real value) {
    constexpr Real kHalf = 0.5, kHuge = 1e30;
    const Real finite = std::clamp(value, -kHuge, kHuge);
    return kHalf + kHalf * finite / (1 + std::fabs(finite));
  }

  static double shareOfRange(double value, double low, double high) {
    // A level has 24 bits, so a linear scale over a wider range than this would give 0 and 1 the same level.
    constexpr double kWidestLinearRange = 1 << 24;
    const auto onScale = [&](double x) { return high - low > kWidestLinearRange ? std::asinh(x) : x; };
    const double extent = high == low ? 1 : onScale(high) - onScale(low);
    return (onScale(std::clamp(value, low, high)) - onScale(low)) / extent;
  }

  template <class Real>
  void scale(std::span<const Real> values, std::span<float> levels) const {
    std::ranges::transform(values, bounds_, levels.begin(), [](Real value, const Bounds& bounds) {
      return toLevel(bounds ? shareOfRange(value, bounds->first, bounds->second) : squashed(value));
    });
  }

  std::vector<Bounds> bounds_;
};

/// A `Box` of integers, in whose actions each number of a range gets an equal share of the outputs.
class IntegerBoxSpace final : public BoxSpace {
 public:
  /// The bounds modulo 2^64, which is exact for signed and unsigned types alike.
  using Range = std::pair<uint64_t, uint64_t>;

  IntegerBoxSpace(std::string name, Shape shape, py::object dtype, std::vector<Bounds> bounds,
                  std::vector<Range> ranges)
      : BoxSpace(std::move(name), std::move(shape), std::move(dtype), std::move(bounds)),
        ranges_(std::move(ranges)) {}

  py::object act(std::span<const float> outputs) const override {
    return makeArray([&](size_t index) {
      const auto [low, high] = ranges_[index];
      const auto width = static_cast<double>(high - low);
      const double offset = outputs[index] * (width + 1);
      return offset >= width ? high : low + static_cast<uint64_t>(offset);
    });
  }

 private:
  std::vector<Range> ranges_;
};

/// A `Tuple` or a `Dict`. Its parts take their sensors and actuators in turn.
class CompositeSpace final : public Space {
 public:
  /// A key or an index, and the space of what stands there.
  using Part = std::pair<py::object, std::shared_ptr<Space>>;

  CompositeSpace(std::string name, bool isTuple, std::vector<Part> parts)
      : name_(std::move(name)), isTuple_(isTuple), parts_(std::move(parts)) {
    for (const auto& [key, part] : parts_) {
      sensors_ += part->sensors();
      actuators_ += part->actuators();
    }
  }

  size_t sensors() const override { return sensors_; }
  size_t actuators() const override { return actuators_; }

  void sense(py::handle observation, std::span<float> levels) const override {
    if (py::len_hint(observation) != parts_.size()) refuseObservation(observation, name_);
    for (const auto& [key, part] : parts_) {
      part->sense(partOf(observation, key), levels.first(part->sensors()));
      levels = levels.subspan(part->sensors());
    }
  }

  py::object act(std::span<const float> outputs) const override {
    py::dict actions;
    for (const auto& [key, part] : parts_) {
      actions[key] = part->act(outputs.first(part->actuators()));
      outputs = outputs.subspan(part->actuators());
    }
    if (isTuple_) return py::tuple(actions.attr("values")());
    return actions;
  }

 private:
  py::object partOf(py::handle observation, py::handle key) const {
    try {
      return observation[key];
    } catch (const py::error_already_set&) {
      refuseObservation(observation, name_);
    }
  }

  std::string name_;
  bool isTuple_;
  std::vector<Part> parts_;
  size_t sensors_ = 0, actuators_ = 0;
};

template <class Kind, class... Arguments>
std::shared_ptr<Space> makeSpace(std::string name, Arguments... arguments) {
  return std::make_shared<Kind>(std::move(name), std::move(arguments)...);
}

Levels levelsFor(const Space& space, py::handle observation) {
  std::vector<float> levels(space.sensors());
  space.sense(observation, levels);
  return arrayOf(levels);
}

py::object actionFor(const Space& space, const Levels& outputs) {
  const auto isLevel = [](float output) { return output >= 0 && output <= 1; };
  if (valuesOf(outputs).size() != space.actuators() || !std::ranges::all_of(valuesOf(outputs), isLevel))
    throw Error(fmt::format("an action takes {} from 0 to 1", counted(space.actuators(), "output")));
  return space.act(valuesOf(outputs));
}

}  // namespace

void bindSpaces(py::module_& core) {
  using Bounds = std::vector<BoxSpace::Bounds>;
  py::class_<Space, std::shared_ptr<Space>>(core, "Space")
      .def_static("levels", makeSpace<LevelSpace, Shape, py::object>)
      .def_static("bits", makeSpace<BitSpace, Shape, py::object>)
      .def_static("choice", makeSpace<SingleChoiceSpace, ChoiceSpace::Range>)
      .def_static("choices", makeSpace<ChoiceSpace, Shape, py::object, std::vector<ChoiceSpace::Range>>)
      .def_static("box", makeSpace<BoxSpace, Shape, py::object, Bounds>)
      .def_static("integer_box",
                  makeSpace<IntegerBoxSpace, Shape, py::object, Bounds, std::vector<IntegerBoxSpace::Range>>)
      .def_static("composite", makeSpace<CompositeSpace, bool, std::vector<CompositeSpace::Part>>)
      .def("sensors", &Space::sensors)
      .def("actuators", &Space::actuators)
      .def("sense", levelsFor)
      .def("act", actionFor);
}

}  // namespace neurula::python
