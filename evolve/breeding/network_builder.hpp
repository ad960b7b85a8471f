#pragma once

#include "evolve/breeding/body_plan.hpp"
#include "evolve/tuning/signal_samples.hpp"
#include "evolve/variation/variation.hpp"

namespace neurula::evolve {

/// Writes the structure whose numbers a search then tunes. Each term that it adds to a neuron which an
/// actuator hears has a gain of 0, so the outputs stay as they were, and tuning goes on from where it stood.
class NetworkBuilder {
 public:
  /// `hasTime` says whether what a neuron remembers can be of use. The references must outlive it.
  NetworkBuilder(const ir::Genome& genome, ir::Periphery periphery, bool hasTime, SignalSamples& samples,
                 Random& random);

  /// Gives an empty genome a neuron for each actuator, with a term for each input.
  void found();

  // Each of these adds to every neuron that an actuator hears.

  /// A cell of its own, which responds at random to some of that neuron's sources.
  void addHiddenCell();
  /// Terms for the products of some pairs of its signals.
  void addProducts();
  /// Terms for how far some of its signals are above a threshold.
  void addThresholds();

  ir::Genome genome() const { return editable_.toGenome(); }

 private:
  /// Adds the gene, unless the neuron has one with this condition. Returns whether it did.
  bool addTerm(ir::Operand type, std::vector<ir::Item> atoms, double gain);
  void addDendrites(size_t type, std::span<const ir::Operand> sources);
  /// The types whose axons reach an actuator.
  std::vector<size_t> outputTypes() const;
  /// What the neuron could respond to, in a random order.
  std::vector<ir::Operand> shuffledSignals(size_t type);

  EditableGenome editable_;
  BodyPlan plan_;
  ir::Periphery periphery_;
  bool hasTime_;
  SignalSamples& samples_;
  Random& random_;
};

}  // namespace neurula::evolve
