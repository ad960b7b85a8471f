#include "runtime/lattice_life/inspection.hpp"

#include <set>

namespace neurula {

std::vector<ir::Operand> substratesOf(const ir::Genome& genome, const Tissue& tissue) {
  std::set<ir::Operand> substrates{ir::kDefaultTransmitter};
  for (const Founder& founder : tissue.founders()) substrates.insert(founder.type);
  for (const ir::Item item : genome.items())
    if (item.operand.is(ir::kReadable) && item.operand != ir::kActivation) substrates.insert(item.operand);
  return {substrates.begin(), substrates.end()};
}

ir::Genome withProbes(ir::Genome genome, std::span<const ir::Operand> substrates) {
  for (const ir::Operand substrate : substrates)
    genome.append({std::array{ir::Item{ir::Op::Add, substrate}}});
  return genome;
}

Inspection::Inspection(const ir::Genome& genome, std::shared_ptr<const LatticeWorld> world,
                       const Engine& engine)
    : world_(std::move(world)),
      substrates_(substratesOf(genome, world_->tissue)),
      program_(lower(withProbes(genome, substrates_), ir::Exposure::Genes)),
      kernel_(engine.kernelFor(program_.kernel, workloadOf(*world_, 1))),
      activity_(program_, genome.size(), Grid(world_->tissue.size)),
      organism_(sharedContext(world_->tissue, world_->steps)) {}

Outcome Inspection::live(uint64_t seed, const LifeOptions& options, const OrganismState* from) {
  if (from == nullptr) {
    organism_.startLife(program_, *kernel_, world_->growthSeed(seed), &activity_);
  } else {
    organism_.restore(program_, *kernel_, world_->growthSeed(seed), *from, &activity_);
  }
  return Life(organism_, *world_, options).run(seed);
}

}  // namespace neurula
