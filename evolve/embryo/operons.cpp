#include "compiler/ir/optimise.hpp"
#include "evolve/embryo/encoding.hpp"

namespace neurula::evolve {
namespace {

using ir::Kind;
using ir::Op;
using ir::Operand;

/// How many there are of each kind of protein, and of hidden cell type.
constexpr uint32_t kVariety = 4;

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
  Operons(const EmbryoSettings& settings, embryo::Nursery& nursery, const Engine& engine)
      : nursery_(nursery), engine_(engine) {
    const std::vector<Operand> internal = firstOf(Kind::InternalProtein, kVariety);
    const std::vector<Operand> external = firstOf(Kind::ExternalProtein, kVariety);
    const std::vector<Operand> hidden = firstOf(Kind::NeuronType, kVariety);
    const std::vector<Operand> arrays = joined(
        {firstOf(Kind::SensorType, 1), firstOf(Kind::ActuatorType, nursery.world().outputArrays.size())});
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

    const std::array<size_t, 4> gene{2, regulators_.size(), functions_.size(), kVariety * gradients.size()};
    allelesInGene_ = gene.size();
    for (uint32_t left = settings.genes; left > 0; --left)
      choices_.insert(choices_.end(), gene.begin(), gene.end());
    mutationRate_ = settings.mutationRate;
  }

  std::vector<embryo::Network> develop(const Alleles& alleles, std::span<const uint64_t> seeds) override {
    return grow(express(alleles), seeds);
  }

  std::string print(const Alleles& alleles, std::span<const uint64_t> seeds) override {
    ir::Genome genome = express(alleles);
    const std::vector<embryo::Network> networks = grow(genome, seeds);
    for (uint32_t gene = genome.size(); gene-- > 0;)
      if (ir::Genome fewer = without(genome, gene); grow(fewer, seeds) == networks) genome = std::move(fewer);
    return ir::print(genome);
  }

 private:
  struct Function {
    Op op;
    std::vector<Operand> operands;
  };

  ir::Genome express(const Alleles& alleles) const {
    ir::Genome genome(ir::Model::Embryo);
    for (size_t first = 0; first < alleles.size(); first += allelesInGene_) {
      ir::Item guard = regulators_[alleles[first + 1]];
      if (alleles[first] == 1) guard.op = guard.op == Op::Any ? Op::Nny : Op::Nsup;
      const auto& [op, operands] = functions_[alleles[first + 2]];
      genome.append(
          {std::array{guard}, std::array{ir::Item{op, operands[alleles[first + 3] % operands.size()]}}});
    }
    return genome;
  }

  std::vector<embryo::Network> grow(const ir::Genome& genome, std::span<const uint64_t> seeds) {
    const embryo::Executable executable(optimise(genome, ir::Observed::State), engine_);
    std::vector<embryo::Network> networks;
    for (const uint64_t seed : seeds)
      networks.push_back(networks.empty() || nursery_.embryo().usedSeed() ? nursery_.grow(executable, seed)
                                                                          : networks.back());
    return networks;
  }

  embryo::Nursery& nursery_;
  const Engine& engine_;
  std::vector<ir::Item> regulators_;  ///< As inducers.
  std::vector<Function> functions_;
};

}  // namespace

std::unique_ptr<Encoding> makeOperons(const EmbryoSettings& settings, embryo::Nursery& nursery,
                                      const Engine& engine) {
  return std::make_unique<Operons>(settings, nursery, engine);
}

}  // namespace neurula::evolve
