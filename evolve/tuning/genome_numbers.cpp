#include "evolve/tuning/genome_numbers.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>

#include "evolve/variation/editable_genome.hpp"

namespace neurula::evolve {
namespace {

float rounded(double number, double most) {
  constexpr double kStepsInOne = 10'000;
  return static_cast<float>(std::round(std::fmin(std::fmax(number, 0), most) * kStepsInOne) / kStepsInOne);
}

/// A signal that hardly varies in the samples may do so elsewhere, so this is added to each one's variance.
constexpr double kVarianceUnseen = 0.03;

/// A square matrix, row by row.
using Matrix = std::vector<std::vector<double>>;

/// The mean products of the genes' values. The diagonal is raised, which keeps genes that are nearly alike,
/// or nearly constant, from getting huge steps.
Matrix secondMoments(std::span<const std::vector<float>> values) {
  constexpr double kShareOfVariance = 0.1;
  constexpr double kLeastVariance = 1e-3;
  Matrix moments(values.size(), std::vector<double>(values.size()));
  for (size_t row = 0; row < values.size(); ++row) {
    for (size_t column = 0; column <= row; ++column) {
      moments[row][column] =
          std::inner_product(values[row].begin(), values[row].end(), values[column].begin(), 0.0) /
          static_cast<double>(values[row].size());
    }
    const double deviation = summaryOf(values[row]).deviation();
    const bool isTheConstant = row == 0 && moments[0][0] == 1;  // The others are centred on it exactly.
    if (!isTheConstant) moments[row][row] += kShareOfVariance * deviation * deviation + kLeastVariance;
  }
  return moments;
}

/// The inverse of the Cholesky factor of a positive definite matrix, of which it reads the lower triangle.
/// Each of its rows is a combination of the genes that has a mean square of 1, and is unrelated to the
/// others.
Matrix whitening(Matrix factor) {
  const size_t size = factor.size();
  Matrix inverse(size, std::vector<double>(size));
  for (size_t row = 0; row < size; ++row) {
    std::vector<double>& own = factor[row];
    inverse[row][row] = 1;
    for (size_t column = 0; column <= row; ++column) {
      for (size_t inner = 0; inner < column; ++inner) own[column] -= own[inner] * factor[column][inner];
      own[column] = column == row ? std::sqrt(own[column]) : own[column] / factor[column][column];
    }
    for (size_t before = 0; before < row; ++before)
      for (size_t column = 0; column <= before; ++column)
        inverse[row][column] -= own[before] * inverse[before][column];
    for (double& value : inverse[row]) value /= own[row];
  }
  return inverse;
}

bool isConstant(ir::Gene gene) {
  return std::ranges::all_of(
      gene.atoms, [](ir::Item atom) { return atom.operand.is(ir::kNeuronTypes) || atom.op == ir::Op::Noc; });
}

/// A neuron's own activation is fed back in every step, so a gain on it does more than another of its size.
double shareOfStep(ir::Gene gene, FirstSteps steps) {
  constexpr double kShareOfFeedback = 0.3;
  if (isConstant(gene)) return steps.shareOfConstant;
  return gene.atoms.back() == ir::Item{ir::Op::Add, ir::kActivation} ? kShareOfFeedback : 1;
}

/// The step for an atom's number that changes the activation about as much as a gain's step does.
float stepOfLevel(ir::Gene gene) {
  constexpr float kLongestStep = 0.3F;
  float gain = 0;
  for (const ir::Item command : gene.commands) gain += command.gain();
  return std::min(kLongestStep, 1 / std::max(gain, 1.0F));
}

}  // namespace

ir::Item driveOf(double gain) {
  return {gain < 0 ? ir::Op::Inh : ir::Op::Ext, ir::Operand::number(rounded(std::fabs(gain), ir::kMaxGain))};
}

ir::Operand levelOf(double level) { return ir::Operand::number(rounded(level, 1) + 0.0F); }

bool hasNumber(ir::Item item) {
  const ir::Operation& operation = info(item.op);
  return operation.isAtom() ? item.operand.is(ir::Kind::Number) : isDrive(item);
}

float numberOf(ir::Item item) { return item.op == ir::Op::Inh ? -item.gain() : item.gain(); }

ir::Item withNumber(ir::Item item, double number) {
  return isDrive(item) ? driveOf(number) : ir::Item{item.op, levelOf(number)};
}

std::vector<NumberPlace> numbersIn(const ir::Genome& genome) {
  const auto computes = [](ir::Item command) { return isDrive(command) || command.op == ir::Op::Prd; };
  std::vector<NumberPlace> places;
  for (uint32_t index = 0; index < genome.size(); ++index) {
    const auto [atoms, commands] = genome[index];
    for (const ir::Item& atom : atoms)
      if (hasNumber(atom) && std::ranges::all_of(commands, computes))
        places.push_back({index, genome.indexOf(atom)});
    for (const ir::Item& command : commands)
      if (hasNumber(command)) places.push_back({index, genome.indexOf(command)});
  }
  return places;
}

NumberBlock::NumberBlock(const ir::Genome& genome, std::span<const NumberPlace> places,
                         SignalSamples& samples, FirstSteps steps)
    : variances_(places.size()) {
  const size_t size = places.size();
  std::vector<float> mean, shape(size * size);
  std::map<ir::Operand, std::vector<size_t>> gainsByType;
  for (size_t index = 0; index < size; ++index) {
    const auto [gene, item] = places[index];
    items_.push_back(item);
    mean.push_back(numberOf(genome.items()[item]));
    if (isDrive(genome.items()[item])) {
      gainsByType[selectedType(genome[gene].atoms)].push_back(index);
    } else {
      shape[index * size + index] = stepOfLevel(genome[gene]);
    }
  }

  for (auto& [type, gains] : gainsByType) {
    std::ranges::stable_partition(gains,
                                  [&](size_t index) { return isConstant(genome[places[index].gene]); });
    std::vector<std::vector<float>> values;
    for (const size_t index : gains) {
      const double deviation =
          summaryOf(values.emplace_back(samples.of(genome[places[index].gene]))).deviation();
      if (!isConstant(genome[places[index].gene]))
        variances_[index] = static_cast<float>(deviation * deviation + kVarianceUnseen);
    }
    const Matrix directions = whitening(secondMoments(values));
    for (size_t direction = 0; direction < gains.size(); ++direction) {
      const double share =
          shareOfStep(genome[places[gains[direction]].gene], steps) / std::sqrt(gains.size());
      for (size_t gain = 0; gain <= direction; ++gain)
        shape[gains[direction] * size + gains[gain]] =
            static_cast<float>(share * directions[direction][gain]);
    }
  }
  strategy_ = EvolutionStrategy(std::move(mean), std::move(shape), steps.size);
}

void NumberBlock::write(std::span<const float> point, std::span<ir::Item> items) const {
  for (size_t index = 0; index < size(); ++index)
    items[items_[index]] = withNumber(items[items_[index]], point[index]);
}

double NumberBlock::steepness(std::span<const float> point) const {
  double sum = 0;
  for (size_t index = 0; index < size(); ++index)
    sum += double{point[index]} * point[index] * variances_[index];
  return sum;
}

bool NumberBlock::isValid(const ir::Genome& genome) const {
  return strategy_.isValid() && strategy_.mean().size() == size() && variances_.size() == size() &&
         std::ranges::all_of(variances_, [](float variance) { return std::isfinite(variance); }) &&
         std::ranges::all_of(items_, [&](uint32_t item) {
           return item < genome.items().size() && hasNumber(genome.items()[item]);
         });
}

ir::Genome withItems(const ir::Genome& genome, std::span<const ir::Item> items) {
  ir::Genome result(genome.model());
  result.reserve(genome.size(), items.size());
  for (const auto [atoms, commands] : genome.genes()) {
    result.append({items.first(atoms.size()), items.subspan(atoms.size(), commands.size())});
    items = items.subspan(atoms.size() + commands.size());
  }
  return result;
}

}  // namespace neurula::evolve
