#pragma once

#include "runtime/gpu/device_tissue.hpp"
#include "runtime/gpu/words.hpp"
#include "runtime/lattice_life/simulator.hpp"

namespace neurula::gpu {

/// Turns batches of lives into launches. Nothing can know how many cells a genome will grow, so every life
/// starts in a small team with little memory, and one that outgrows that starts again in a larger.
class Batcher final : public Accelerator {
 public:
  /// The world must have a script. `lived` counts the lives that the device gave an outcome.
  Batcher(const Device& device, std::shared_ptr<const DeviceTissue> tissue,
          std::shared_ptr<const LatticeWorld> world, std::atomic<uint64_t>& lived);

  void liveWhatFits(std::span<LifeRequest> batch) override;

 private:
  struct Pending {
    LifeRequest* request;
    Shape shape;
    Job job;
  };

  /// Writes the input for as many requests as one launch should take, and returns how many that was.
  size_t prepare(std::span<LifeRequest> requests);
  void launch(std::span<const Pending> lives, uint32_t capacity);
  void takeReport(LifeRequest& request, const std::byte* bytes) const;

  const Device& device_;
  std::shared_ptr<const DeviceTissue> tissue_;
  std::shared_ptr<const LatticeWorld> world_;
  std::atomic<uint64_t>& lived_;

  std::vector<Pending> pending_;
  Words input_;
  std::vector<std::byte> output_;
};

}  // namespace neurula::gpu
