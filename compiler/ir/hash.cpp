// Hashes an optimised genome, so that a search can recognise one that it has already scored.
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
  const auto wordOf = [&](Item item) {
    return uint64_t{info(item.op).code} << 32 | canonical(item.operand).code();
  };
  for (const Gene gene : optimised.genes()) {
    // The order of arithmetic matters. Guards and commands are sorted again, since renaming can reorder them.
    const auto arithmetic =
        std::ranges::count(gene.atoms, Role::Arithmetic, [](Item atom) { return info(atom.op).role; });
    const auto unordered = std::ssize(words) + arithmetic;
    for (const Item atom : gene.atoms) words.push_back(wordOf(atom));
    for (uint64_t position = 0; const Item command : gene.commands) {
      // The order of gains changes how their sum is rounded, so each one's word includes its position.
      words.push_back(wordOf(command) | (command.operand.is(Kind::Number) ? position << 40 : 0));
      // So does that of a cone with a range, since the order of a substrate's cones numbers their draws.
      if (command.range != 0) words.back() |= uint64_t{command.range} << 40 | position << 48;
      ++position;
    }
    std::sort(words.begin() + unordered, words.end());
    words.push_back(kEndOfGene);
  }
  return XXH3_64bits(words.data(), words.size() * sizeof(uint64_t));
}

}  // namespace neurula::ir
