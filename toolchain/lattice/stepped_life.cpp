#include "toolchain/lattice/stepped_life.hpp"

#include "runtime/lattice_life/inspection.hpp"
#include "toolchain/lattice/saved_life.hpp"

namespace neurula {
namespace {

ir::Program lowerWithFields(const ir::Genome& genome, const Tissue& tissue) {
  std::vector<ir::Operand> fields = substratesOf(genome, tissue);
  std::erase_if(fields, [](ir::Operand substrate) { return !substrate.is(ir::kDiffusing); });
  return lower(withProbes(genome, fields), ir::Exposure::Genes);
}

bool isLevel(float value) { return value >= 0 && value <= 1; }

}  // namespace

SteppedLife::SteppedLife(ir::Genome genome, const World& world, uint64_t seed, EngineKind engine,
                         std::optional<std::string_view> saved)
    : genome_(std::move(genome)),
      world_(asLattice(world, "this organism cannot be stepped, since that")->withoutTask(1)),
      seed_(asLattice(world)->growthSeed(seed)),
      program_(lowerWithFields(genome_, world_.tissue)),
      kernel_(makeEngine(engine)->kernelFor(program_.kernel)),
      organism_(sharedContext(world_.tissue, TissueContext::kEndless)) {
  if (!saved) {
    organism_.startLife(program_, *kernel_, seed_);
    return;
  }
  const SavedLife life = SavedLife::parse(*saved, "the saved organism", genome_, world_);
  seed_ = life.seed;
  organism_.restore(program_, *kernel_, seed_, life.state);
}

std::span<const float> SteppedLife::step(std::span<const float> inputs, float reward) {
  if (inputs.size() != world_.tissue.sensors)
    throw Error(fmt::format("the organism has {}, and was given {}", counted(world_.tissue.sensors, "sensor"),
                            counted(inputs.size(), "input")));
  if (!std::ranges::all_of(inputs, isLevel) || !isLevel(reward))
    throw Error("inputs and the reward must be from 0 to 1");
  if (isOver_ || organism_.age() == kMaxSteps) throw Error("this life is over, since it has passed a limit");
  isOver_ = true;
  organism_.step(inputs, reward);
  isOver_ = false;
  return organism_.outputs();
}

std::string SteppedLife::save() { return SavedLife{seed_, state()}.toText(genome_, world_); }

}  // namespace neurula
