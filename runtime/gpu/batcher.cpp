#include "runtime/gpu/batcher.hpp"

#include <utility>

#include "runtime/gpu/layout.hpp"
#include "runtime/gpu/program_writer.hpp"
#include "runtime/gpu/script_writer.hpp"

namespace neurula::gpu {
namespace {

constexpr std::array<uint32_t, 3> kCapacities{32, 256, 1024};
/// A launch takes no further life once its input has this many words.
constexpr size_t kEnoughWords = size_t{4} << 20;

}  // namespace

Batcher::Batcher(const Device& device, std::shared_ptr<const DeviceTissue> tissue,
                 std::shared_ptr<const LatticeWorld> world, std::atomic<uint64_t>& lived)
    : device_(device), tissue_(std::move(tissue)), world_(std::move(world)), lived_(lived) {}

void Batcher::liveWhatFits(std::span<LifeRequest> batch) {
  const TissueData& tissue = tissue_->data();
  while (!batch.empty()) {
    batch = batch.subspan(prepare(batch));
    for (const uint32_t room : kCapacities) {
      const uint32_t capacity = std::min(room, wordsFor(world_->tissue.size.sites()) * kWordBits);
      if (capacity <= tissue.periphery) continue;
      // A launch has the layout of its largest organism, so a few large ones must not slow the rest.
      const auto large = std::ranges::partition(pending_, [&](const Pending& life) {
        return layOut(life.shape, tissue, capacity).bytes <= device_.fastBytes() * 3 / 4;
      });
      launch({pending_.begin(), large.begin()}, capacity);
      launch(large, capacity);
      std::erase_if(pending_, [](const Pending& life) { return life.request->outcome.has_value(); });
    }
  }
}

size_t Batcher::prepare(std::span<LifeRequest> requests) {
  pending_.clear();
  input_.clear();
  const bool sharesScript = !scriptDependsOnSeed(*world_);
  if (sharesScript) writeScript(*world_, 0, input_);
  const size_t enough = input_.size() + kEnoughWords;

  const Executable* written = nullptr;
  std::optional<Shape> shape;
  Job job{};
  size_t taken = 0;
  for (; taken < requests.size() && input_.size() < enough; ++taken) {
    LifeRequest& request = requests[taken];
    if (request.executable != std::exchange(written, request.executable)) {
      job.program = input_.size();
      shape = writeProgram(static_cast<const LatticeExecutable*>(written)->program(), *tissue_, input_);
    }
    if (!shape) continue;
    if (!sharesScript) {
      job.script = input_.size();
      writeScript(*world_, request.seed, input_);
    }
    job.seed = request.seed;
    job.neuronCap = request.neuronCap;
    pending_.push_back({&request, *shape, job});
  }
  input_.resize(input_.size() + input_.size() % 2);  // Jobs hold 64-bit seeds.
  return taken;
}

void Batcher::launch(std::span<const Pending> lives, uint32_t capacity) {
  if (lives.empty()) return;
  const auto firstJob = static_cast<uint32_t>(input_.size());
  Shape shape;
  for (const Pending& life : lives) {
    shape = covering(shape, life.shape);
    append(input_, life.job);
  }
  const CaseErrors* errors = lives.front().request->errors;
  const Launch launch{.tissue = tissue_->data(),
                      .layout = layOut(shape, tissue_->data(), capacity),
                      .jobs = static_cast<uint32_t>(lives.size()),
                      .firstJob = firstJob,
                      .cases = errors == nullptr ? 0 : static_cast<uint32_t>(errors->cases.size()),
                      .plasticChannels = shape.plasticChannels};
  output_.resize(lives.size() * launch.bytesInReport());
  device_.run(launch, input_, output_);
  input_.resize(firstJob);

  for (size_t index = 0; index < lives.size(); ++index)
    takeReport(*lives[index].request, &output_[index * launch.bytesInReport()]);
  lived_ +=
      std::ranges::count_if(lives, [](const Pending& life) { return life.request->outcome.has_value(); });
}

void Batcher::takeReport(LifeRequest& request, const std::byte* bytes) const {
  Report report;
  std::memcpy(&report, bytes, sizeof report);
  if (report.outgrown != 0) return;
  request.outcome =
      report.tally.outcome(report.cells - tissue_->data().periphery, report.synapses, report.steps);
  if (request.errors == nullptr) return;
  request.errors->totals = report.errors;
  const std::span<std::byte> cases = std::as_writable_bytes(std::span(request.errors->cases));
  std::copy_n(bytes + sizeof report, cases.size(), cases.begin());
}

}  // namespace neurula::gpu
