// The target that compares the engines. Two bytes choose the world and the seed, and each later pair an item.
#include "tests/fuzz/targets.hpp"
#include "tests/support/agreement.hpp"
#include "tests/support/random_genomes.hpp"

namespace neurula::testing {
namespace {

constexpr uint8_t kEndOfGene = 0xF0;

const std::vector<ir::Operand>& operands() {
  static const std::vector<ir::Operand> all = [] {
    std::vector<ir::Operand> list{ir::Operand()};
    for (const float value : {0.0F, 1e-30F, 0.1F, 0.5F, 1.0F}) list.push_back(ir::Operand::number(value));
    for (const char* name : {"cpt", "acpt0", "acpt1", "acpt2", "spt0", "spt1", "apt0", "apt1", "rpt", "ep0",
                             "ep1", "ep2",   "ip0",   "ip1",   "ip2",  "eNT",  "NT0",  "NT1",  "NT2", "act"})
      list.push_back(ir::parseSubstrate(name).value().substrate);
    for (const char* name : {"cpt", "acpt0", "acpt1", "acpt2", "spt0", "spt1", "apt0", "rpt"})
      list.push_back(ir::Operand::receptor(ir::parseSubstrate(name).value().substrate));
    for (const float gain : {2.5F, 1e6F}) list.push_back(ir::Operand::number(gain));
    list.push_back(ir::kBodyAxis);
    return list;
  }();
  return all;
}

void takeLife(std::string_view input) {
  constexpr size_t kLongest = 400;
  if (input.size() < 2 || input.size() > kLongest) return;
  const auto byte = [&](size_t index) { return static_cast<uint8_t>(input[index]); };
  std::vector<uint32_t> words{0};
  size_t length = 0;  ///< Where the last gene's is.
  for (size_t index = 2; index + 1 < input.size(); index += 2) {
    const ir::Operation& operation = ir::kOperations[byte(index) % ir::kOperations.size()];
    const auto range =
        static_cast<uint32_t>(operation.growsCone() ? byte(index) / ir::kOperations.size() : 0);
    const std::array<uint32_t, 3> gene{1, operation.code | range << 8,
                                       operands()[byte(index + 1) % operands().size()].code()};
    if (byte(index) >= kEndOfGene) {
      length = words.size();
      words.push_back(0);
    } else if (ir::decode(gene)) {
      words.insert(words.end(), {gene[1], gene[2]});
      ++words[length];
    }
  }
  Random random = randomFor(byte(0));
  const Mortality mortality = byte(0) % 4 == 0 ? Mortality::Mortal : Mortality::Immortal;
  const auto world = std::make_shared<LatticeWorld>(
      byte(0) % 5 == 0 ? *randomSegmentedWorld(random, 4, mortality) : *randomWorld(random, mortality));
  if (byte(0) % 3 == 0) world->tissue.adultAt = random.below(30);
  expectAgreement(ir::decode(words).value(), world, byte(1));
}

std::vector<std::string> lifeSeeds() {
  std::vector<std::string> seeds;
  for (Random random = randomFor(0); seeds.size() < 12;) {
    std::string seed{static_cast<char>(random.word()), 0};
    const ir::Genome genome =
        randomGenome(random, 12, seeds.size() % 3 == 0 ? Mortality::Mortal : Mortality::Immortal);
    for (const ir::Gene gene : genome.genes()) {
      for (const auto items : {gene.atoms, gene.commands})
        for (const ir::Item item : items)
          seed += {static_cast<char>(item.op),
                   static_cast<char>(std::ranges::find(operands(), item.operand) - operands().begin())};
      seed += {static_cast<char>(kEndOfGene), 0};
    }
    seeds.push_back(seed);
  }
  return seeds;
}

}  // namespace

const FuzzTarget kEnginesTarget{"engines", takeLife, lifeSeeds};

}  // namespace neurula::testing
