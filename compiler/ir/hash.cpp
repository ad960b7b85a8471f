#include <xxhash.h>

#include <algorithm>

#include "compiler/ir/optimise.hpp"

namespace neurula::ir {

uint64_t canonicalHash(const Genome& optimised) {
  SubstrateMap<uint16_t> renamed;
  uint16_t names = 0;
  const auto canonical = [&](Operand operand) {
    if (!operand.is(KindSet{Kind::InternalProtein, Kind::Transmitter}) || operand == kDefaultTransmitter)
      return operand;
    uint16_t& name = renamed[operand];
    if (name == 0) name = ++names;
    return Operand(operand.kind(), name);
  };

  constexpr uint64_t kEndOfGene = ~uint64_t{0};
  std::vector<uint64_t> words;
  words.reserve(optimised.items().size() + optimised.size());
  const auto append = [&](std::span<const Item> items) {
    for (const Item item : items) words.push_back(uint64_t(item.op) << 32 | canonical(item.operand).code());
  };
  for (const Gene gene : optimised.genes()) {
    const auto arithmetic =
        std::ranges::count(gene.atoms, Role::Arithmetic, [](Item atom) { return info(atom.op).role; });
    const auto unordered = std::ssize(words) + arithmetic;
    append(gene.atoms);
    append(gene.commands);
    std::sort(words.begin() + unordered, words.end());
    words.push_back(kEndOfGene);
  }
  return XXH3_64bits(words.data(), words.size() * sizeof(uint64_t));
}

}  // namespace neurula::ir
