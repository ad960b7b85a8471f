#include "evolve/embryo/encoding.hpp"

namespace neurula::evolve {
namespace {

constexpr uint32_t kHidden = 36;
constexpr uint8_t kScales = 49;

class DirectEncoding final : public Encoding {
 public:
  explicit DirectEncoding(const EmbryoSettings& settings) {
    choices_ = {kHidden + 1, kHidden + 1, kScales, kScales, kScales, kScales};
    mutationRate_ = settings.directMutationRate;
  }

  std::vector<embryo::Network> develop(const Alleles& alleles, embryo::Simulator& simulator,
                                       std::span<const uint64_t> seeds) const override {
    const embryo::World& world = simulator.world();
    const Plan plan(alleles);
    embryo::Network network(world.inputs(), kHidden, world.outputs());
    for (uint32_t unit = 0; unit < kHidden; ++unit) {
      for (uint32_t input = 0; input < network.inputs; ++input) network.link(input, unit) = 1;
      for (uint32_t output = 0; output < network.outputs; ++output)
        network.link(network.inputs + unit, kHidden + output) =
            world.arrayOf(output) == 0 ? unit < plan.secondCut : unit >= plan.firstCut;
    }
    for (uint32_t target = 0; target < network.targets(); ++target) {
      network.rates[target] = target < kHidden ? plan.hiddenRate : plan.outputRate;
      network.ranges[target] = target < kHidden ? plan.hiddenRange : plan.outputRange;
    }
    return {seeds.size(), network};
  }

  std::string print(const Alleles& alleles,
                    std::span<const std::unique_ptr<embryo::Simulator>> /*simulators*/) const override {
    const Plan plan(alleles);
    return fmt::format(
        "model embryo\n\n# The direct control has no genes, and nothing grows. This is its network.\n"
        "# Hidden units: {} feed only the first array, {} feed all, and {} feed only the others.\n"
        "# Hidden units learn at {:.4g}, from weights within {:.4g}. Outputs learn at {:.4g}, from weights "
        "within {:.4g}.\n",
        plan.firstCut, plan.secondCut - plan.firstCut, kHidden - plan.secondCut, plan.hiddenRate,
        plan.hiddenRange, plan.outputRate, plan.outputRange);
  }

 private:
  struct Plan {
    explicit Plan(const Alleles& alleles)
        : firstCut(std::min(alleles[0], alleles[1])),
          secondCut(std::max(alleles[0], alleles[1])),
          hiddenRate(scale(alleles[2])),
          outputRate(scale(alleles[3])),
          hiddenRange(scale(alleles[4])),
          outputRange(scale(alleles[5])) {}

    static float scale(uint8_t allele) {
      return 0.5F * embryo::powerOfTwo((static_cast<float>(allele) - 24) / 4);
    }

    uint32_t firstCut, secondCut;
    float hiddenRate, outputRate, hiddenRange, outputRange;
  };
};

}  // namespace

std::unique_ptr<Encoding> makeDirectEncoding(const EmbryoSettings& settings) {
  return std::make_unique<DirectEncoding>(settings);
}

}  // namespace neurula::evolve
