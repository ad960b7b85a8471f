#pragma once

#include "report/page/episode_watch.hpp"
#include "report/page/frame.hpp"
#include "report/page/injury_watch.hpp"
#include "report/page/series.hpp"
#include "runtime/lattice_life/wiring_watch.hpp"

namespace neurula::page {

/// Keeps as much of a life as a page can hold, however long or large the life is.
class Recording final : public Observer {
 public:
  Recording(Inspection& inspection, uint64_t seed);

  void observe(const Step& step) override;

  Inspection& inspection() const { return inspection_; }
  const Sampling& sampling() const { return sampling_; }
  const WiringWatch& wiring() const { return wiring_; }
  const InjuryWatch& injuries() const { return injuries_; }
  const EpisodeWatch& episodes() const { return episodes_; }
  /// The organism's age at the start of its task, which is above 0 for one that was loaded.
  uint64_t taskStart() const { return taskStart_; }

  /// The members `series`, `endings` and `frames` of a JSON object, once the life is over.
  std::string toJson();

 private:
  struct Frame {
    uint64_t number;
    std::string json;
  };

  std::string drawFrameNow();
  bool keeps(uint64_t number) const;
  bool hasTooManyFrames() const;
  void addValues(const Step& step);

  Inspection& inspection_;
  Sampling sampling_;
  size_t sensors_, actuators_;
  WiringWatch wiring_;
  InjuryWatch injuries_;
  EpisodeWatch episodes_;
  Series series_;
  std::vector<float> values_;

  uint64_t steps_ = 0;
  uint64_t taskStart_ = 0;
  uint64_t widestGap_ = 1;
  size_t bytes_ = 0;
  std::vector<Frame> frames_;
};

}  // namespace neurula::page
