// Which commands can make a difference to what is observed of a life.
#pragma once

#include "compiler/ir/facts.hpp"

namespace neurula::ir {

enum class Observed : uint8_t {
  Behaviour,  ///< Outputs, cells and wiring: all that a trace or a score shows.
  State,      ///< Also every activation and weight.
};

class Usage {
 public:
  /// `facts` must outlive this. They are those of `genome`, or of one with the same genes before they were
  /// simplified.
  Usage(const Genome& genome, const Facts& facts, Observed observed);

  /// Whether expressing the command can change anything that is observed.
  bool matters(Item command) const;
  /// Whether a gene that matters reads the substrate, or sends a cone up its gradient.
  bool isRead(Operand substrate) const { return flags_.get(substrate).read; }

 private:
  struct Flags {
    bool read = false;
    bool modulated = false;
  };

  bool note(Gene gene);
  bool isPlastic(Operand transmitter) const;

  const Facts& facts_;
  bool stateObserved_;
  SubstrateMap<Flags> flags_;
  bool activationRead_ = false;
  bool transmitterRead_ = false;
  bool switchesTransmitter_ = false;
};

}  // namespace neurula::ir
