#include <numeric>

#include "compiler/ir/optimise.hpp"
#include "evolve/embryo/encoding.hpp"

namespace neurula::evolve {
namespace {

using ir::Kind;
using ir::Op;
using ir::Operand;

/// How many there are of each kind of protein, and of hidden cell type.
constexpr uint32_t kVariety = 4;

/// A gene's first allele makes it an inducer or a repressor, or else what the ancestor has there, if
/// anything.
enum : uint8_t { kInducer, kRepressor, kAsInAncestor };

std::vector<Operand> firstOf(Kind kind, uint32_t count) {
  std::vector<Operand> operands;
  while (operands.size() < count) operands.emplace_back(kind, operands.size());
  return operands;
}

std::vector<Operand> joined(std::initializer_list<std::vector<Operand>> lists) {
  std::vector<Operand> all;
  for (const std::vector<Operand>& list : lists) all.insert(all.end(), list.begin(), list.end());
  return all;
}

class Operons final : public Encoding {
 public:
  Operons(const EmbryoSettings& settings, ir::Periphery periphery, std::optional<ir::Genome> ancestor,
          const Engine& engine)
      : ancestor_(std::move(ancestor)), engine_(engine) {
    const std::vector<Operand> internal = firstOf(Kind::InternalProtein, kVariety);
    const std::vector<Operand> external = firstOf(Kind::ExternalProtein, kVariety);
    const std::vector<Operand> hidden = firstOf(Kind::NeuronType, kVariety);
    const std::vector<Operand> arrays =
        joined({firstOf(Kind::SensorType, 1), firstOf(Kind::ActuatorType, periphery.actuators)});
    const std::vector<Operand> gradients = joined({external, arrays});
    for (const Operand chemical : joined({internal, gradients})) regulators_.push_back({Op::Any, chemical});
    for (const Operand type : joined({{ir::kStem}, hidden, arrays})) regulators_.push_back({Op::Sup, type});

    for (const auto& [toward, away] :
         {std::pair(Op::Aim, Op::AimAway), {Op::Mov, Op::MovAway}, {Op::Gra, Op::GraAway}}) {
      for (const Operand axis : firstOf(Kind::Axis, ir::kAxes)) functions_.push_back({toward, {axis}});
      functions_.insert(functions_.end(), {{toward, gradients}, {away, gradients}});
    }
    functions_.insert(functions_.end(),
                      {{Op::Prd, external}, {Op::Prd, internal}, {Op::Abs, external}, {Op::Abs, internal}});
    for (const Operand exponent : {ir::kRateExponent, ir::kRangeExponent})
      functions_.insert(functions_.end(), {{Op::ModUp, {exponent}}, {Op::ModDown, {exponent}}});
    functions_.insert(functions_.end(), {{Op::Spl, hidden}, {Op::Die, {Operand()}}});

    const std::array<size_t, 4> gene{kAsInAncestor + (ancestor_ ? 1U : 0U), regulators_.size(),
                                     functions_.size(), kVariety * gradients.size()};
    allelesInGene_ = gene.size();
    for (uint32_t left = settings.genes + (ancestor_ ? ancestor_->size() : 0); left > 0; --left)
      choices_.insert(choices_.end(), gene.begin(), gene.end());
    mutationRate_ = settings.mutationRate;
  }

  std::optional<Alleles> ancestor() const override {
    if (!ancestor_) return std::nullopt;
    Alleles alleles(choices_.size());
    for (size_t first = 0; first < alleles.size(); first += allelesInGene_) alleles[first] = kAsInAncestor;
    return alleles;
  }

  std::vector<embryo::Network> develop(const Alleles& alleles, embryo::Simulator& simulator,
                                       std::span<const uint64_t> seeds) const override {
    return grow(express(alleles), simulator, seeds);
  }

  // A few seeds choose the genes to leave out, and many others must then grow the same networks too.
  std::string print(const Alleles& alleles,
                    std::span<const std::unique_ptr<embryo::Simulator>> simulators) const override {
    constexpr size_t kWitnesses = 8;
    std::array<uint64_t, 72> seeds{};
    std::iota(seeds.begin(), seeds.end(), uint64_t{1} << 62);
    const auto growAll = [&](const ir::Genome& genome, size_t count) {
      std::vector<std::vector<embryo::Network>> networks;
      for (const auto& simulator : simulators)
        networks.push_back(grow(genome, *simulator, std::span(seeds).first(count)));
      return networks;
    };
    const ir::Genome whole = express(alleles);
    for (const size_t count : {kWitnesses, seeds.size()}) {
      ir::Genome genome = whole;
      const auto networks = growAll(whole, count);
      for (uint32_t gene = genome.size(); gene-- > 0 && genome.size() > 1;)
        if (ir::Genome fewer = without(genome, gene); growAll(fewer, count) == networks)
          genome = std::move(fewer);
      if (growAll(genome, seeds.size()) == growAll(whole, seeds.size())) return ir::print(genome);
    }
    return ir::print(whole);
  }

 private:
  struct Function {
    Op op;
    std::vector<Operand> operands;
  };

  ir::Genome express(const Alleles& alleles) const {
    ir::Genome genome(ir::Model::Embryo);
    for (size_t first = 0; first < alleles.size(); first += allelesInGene_) {
      if (alleles[first] == kAsInAncestor) {
        if (first / allelesInGene_ < ancestor_->size()) genome.append((*ancestor_)[first / allelesInGene_]);
        continue;
      }
      ir::Item guard = regulators_[alleles[first + 1]];
      if (alleles[first] == kRepressor) guard.op = guard.op == Op::Any ? Op::Nny : Op::Nsup;
      const auto& [op, operands] = functions_[alleles[first + 2]];
      genome.append(
          {std::array{guard}, std::array{ir::Item{op, operands[alleles[first + 3] % operands.size()]}}});
    }
    return genome;
  }

  std::vector<embryo::Network> grow(const ir::Genome& genome, embryo::Simulator& simulator,
                                    std::span<const uint64_t> seeds) const {
    const embryo::Executable executable(optimise(genome, ir::Observed::State), engine_);
    std::vector<embryo::Network> networks;
    for (const uint64_t seed : seeds)
      networks.push_back(networks.empty() || simulator.embryo().usedSeed() ? simulator.grow(executable, seed)
                                                                           : networks.back());
    return networks;
  }

  std::optional<ir::Genome> ancestor_;
  const Engine& engine_;
  std::vector<ir::Item> regulators_;  ///< As inducers.
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Encoding> makeOperons(const EmbryoSettings& settings, ir::Periphery periphery,
                                      std::optional<ir::Genome> ancestor, const Engine& engine) {
  return std::make_unique<Operons>(settings, periphery, std::move(ancestor), engine);
}

}  // namespace neurula::evolve
