#pragma once

#include "report/terminal.hpp"
#include "runtime/lattice_life/life.hpp"

namespace neurula {

/// A life's inputs, outputs and expected outputs as rows of bars. Its memory does not grow with the life.
class Timeline final : public Observer {
 public:
  Timeline(const LatticeWorld& world, const Terminal& terminal);

  void observe(const Step& step) override;
  std::string draw() const;

 private:
  struct Mean {
    double sum = 0;
    uint64_t count = 0;
  };
  struct Track {
    std::string label;
    std::vector<Mean> columns;
  };

  std::string drawTrack(const Track& track) const;

  Terminal terminal_;
  size_t labelWidth_ = 0;
  uint64_t stepsInColumn_ = 1;
  uint64_t steps_ = 0;
  size_t column_ = 0;
  std::vector<Track> inputs_, outputs_, expected_;
  size_t hidden_ = 0;
};

}  // namespace neurula
