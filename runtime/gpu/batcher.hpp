#pragma once

#include "runtime/gpu/resident_habitat.hpp"
#include "runtime/gpu/words.hpp"
#include "runtime/world/nursery.hpp"

namespace neurula::gpu {

/// Turns batches of lives into launches. Nothing can know how many cells a genome will grow, so every life
/// starts in a small team with little memory, and one that outgrows that starts again in a larger.
class Batcher final : public Accelerator {
 public:
  /// The world must have a script. `lived` counts the lives that the device gave an outcome.
  Batcher(const Device& device, std::shared_ptr<const ResidentHabitat> habitat,
          std::shared_ptr<const World> world, std::atomic<uint64_t>& lived);

  void liveWhatFits(std::span<LifeOrder> batch) override;

 private:
  struct Pending {
    LifeOrder* order;
    Shape shape;
    Job job;
  };

  /// Writes the input for as many orders as one launch should take, and returns how many that was.
  size_t prepare(std::span<LifeOrder> orders);
  void launch(std::span<const Pending> lives, uint32_t capacity);
  void takeReport(LifeOrder& order, const std::byte* bytes) const;

  const Device& device_;
  std::shared_ptr<const ResidentHabitat> habitat_;
  std::shared_ptr<const World> world_;
  std::atomic<uint64_t>& lived_;

  std::vector<Pending> pending_;
  Words input_;
  std::vector<std::byte> output_;
};

}  // namespace neurula::gpu
