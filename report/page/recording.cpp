#include "report/page/recording.hpp"

namespace neurula::page {
namespace {

constexpr size_t kMostFrames = 1500;
constexpr size_t kBytesForFrames = size_t{16} << 20;
constexpr size_t kCounts = 3;

}  // namespace

Recording::Recording(Inspection& inspection, uint64_t seed)
    : inspection_(inspection),
      sampling_(inspection),
      sensors_(std::min(inspection.world().tissue.sensors, Sampling::kMostPorts)),
      actuators_(std::min(inspection.world().tissue.actuators, Sampling::kMostPorts)),
      episodes_(inspection.world(), seed),
      series_(sensors_ + 2 * actuators_ + kCounts + sampling_.genes) {}

std::string Recording::drawFrameNow() {
  return fmt::format(R"({{{},"episode":{}}})", drawFrame(inspection_, sampling_), episodes_.toJson());
}

/// Growth is quick and comes first, so the gaps between frames widen over the first eighth of a life. They
/// are powers of two, so doubling the widest only takes frames away.
bool Recording::keeps(uint64_t number) const {
  const uint64_t early = inspection_.world().steps / 8 + 1;
  return number % std::clamp<uint64_t>(std::bit_floor(number * widestGap_ / early), 1, widestGap_) == 0;
}

/// It looks ahead, with a margin, which spares drawing many frames that would be taken away.
bool Recording::hasTooManyFrames() const {
  const LatticeWorld& world = inspection_.world();
  const bool lengthIsKnown = taskStart_ == 0 && !world.goal.isEpisodic;
  const uint64_t toCome =
      lengthIsKnown ? std::min<uint64_t>((world.steps - steps_) / widestGap_, kMostFrames / 2) : 0;
  return frames_.size() > kMostFrames || bytes_ > kBytesForFrames ||
         bytes_ + toCome * frames_.back().json.size() > kBytesForFrames * 3 / 2;
}

void Recording::observe(const Step& step) {
  wiring_.observe(step);
  injuries_.observe(step);
  episodes_.observe(step);
  addValues(step);
  taskStart_ = step.organism.age() - 1 - step.number;
  if (const uint64_t number = steps_++; keeps(number))
    bytes_ += frames_.emplace_back(Frame{number, drawFrameNow()}).json.size();
  while (frames_.size() > 1 && hasTooManyFrames()) {
    widestGap_ *= 2;
    std::erase_if(frames_, [&](const Frame& frame) { return !keeps(frame.number); });
    bytes_ = 0;
    for (const Frame& frame : frames_) bytes_ += frame.json.size();
  }
}

void Recording::addValues(const Step& step) {
  values_.clear();
  for (const auto values : {step.stimulus.inputs.first(sensors_), step.organism.outputs().first(actuators_)})
    values_.insert(values_.end(), values.begin(), values.end());
  for (size_t actuator = 0; actuator < actuators_; ++actuator)
    values_.push_back(step.stimulus.expected.empty() ? kUnscored : step.stimulus.expected[actuator]);
  values_.insert(values_.end(), {step.reward.value_or(kUnscored), static_cast<float>(step.organism.neurons()),
                                 static_cast<float>(step.organism.synapses())});
  for (const GeneActivity::Record& gene : inspection_.activity().records().first(sampling_.genes))
    values_.push_back(gene.strongest);
  series_.add(values_);
}

std::string Recording::toJson() {
  std::string json = fmt::format(R"("series":{{"firstStep":{},"steps":{},"stepsInBin":{})",
                                 inspection_.organism().age() - steps_, steps_, series_.stepsInBin());
  size_t track = 0;
  for (const auto& [name, count] :
       {std::pair("inputs", sensors_), std::pair("outputs", actuators_), std::pair("expected", actuators_),
        std::pair("counts", kCounts), std::pair("genes", size_t{sampling_.genes})}) {
    json += fmt::format(R"(,"{}":{})", name, series_.toJson(track, count));
    track += count;
  }
  json += fmt::format(R"(}},"endings":{},"frames":[)", episodes_.endingsToJson());
  for (const Frame& frame : frames_)
    if (frame.number + 1 < steps_) json.append(frame.json) += ',';
  json.append(drawFrameNow()) += ']';
  return json;
}

}  // namespace neurula::page
