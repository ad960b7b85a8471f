// Liveness: which commands can make a difference to what is observed of a life. The optimiser drops the rest,
// and the lints report them.
#pragma once

#include "compiler/ir/facts.hpp"

namespace neurula::ir {

enum class Observed : uint8_t {
  Behaviour,  ///< Outputs, cells and wiring: all that a trace or a score shows.
  State,      ///< Also every activation and weight.
};

/// Starts from the commands that always matter, and adds those that feed what their genes read, until no more
/// are found.
class Usage {
 public:
  /// `facts` must outlive this. They are those of `genome`, or of one with the same genes before they were
  /// simplified.
  Usage(const Genome& genome, const Facts& facts, Observed observed);

  /// Whether expressing the command can change anything that is observed.
  bool matters(Item command) const;
  /// Whether a gene that matters reads the substrate, or follows its gradient.
  bool isRead(Operand substrate) const { return flags_.get(substrate).read; }

 private:
  struct Flags {
    bool read = false;
    bool modulated = false;  ///< For a transmitter: a gene that can fire strengthens or weakens it.
  };

  /// Marks what a gene that matters reads. Returns whether any of it is new.
  bool markReads(Gene gene);
  /// Whether the transmitter's weights can move away from 1 where that can be observed.
  bool isPlastic(Operand transmitter) const;

  const Facts& facts_;
  SubstrateMap<Flags> flags_;
  bool activationRead_;  ///< A neuron's activation is observed, or read by a gene that matters.
  bool allWeightsRead_;  ///< The weights for every transmitter are observed, or read through a receptor.
  bool transmitterRead_ = false;
  bool anyWeightChanges_ = false;
  bool switchesTransmitter_ = false;  ///< A neuron can send something other than `eNT`.
};

}  // namespace neurula::ir
