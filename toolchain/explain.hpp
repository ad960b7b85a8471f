#pragma once

#include "runtime/lattice/wiring.hpp"
#include "toolchain/loader.hpp"
#include "toolchain/score.hpp"

namespace neurula {

/// What a genome's genes and network do in the life with the first seed, and what is lost without each gene.
struct Explanation {
  /// Knocking out more would take too long, since each is a new genome with lives of its own.
  static constexpr size_t kMostKnockouts = 1000;

  /// Means over the seeds.
  struct Performance {
    double fitness = 0, neurons = 0, synapses = 0;
    double epochs = 0;        ///< For an embryo.
    std::vector<bool> meets;  ///< For each of the world's expectations.
  };

  struct Gene {
    std::map<ir::Operand, uint32_t> cellsByType;  ///< Where it fired.
    uint32_t firstStep = 0, lastStep = 0;
    std::optional<Performance> without;
  };

  struct Delay {
    ir::Operand sensor, actuator;
    std::optional<uint32_t> steps;
  };

  std::string summary;
  bool isScored = true;
  Performance whole;
  std::vector<Gene> genes;
  std::map<ir::Operand, uint32_t> neuronsByType;
  std::map<std::pair<ir::Operand, ir::Operand>, Projection> wiring;
  std::vector<Delay> delays;
  std::string remark;  ///< When wiring ended, or how modular an embryo is.
};

/// The specimen must have no errors, and must have come from `loader`. `expectations` are some of its
/// world's.
Explanation explain(const Specimen& specimen, std::span<const Expectation> expectations, Loader& loader,
                    Seeds seeds, const Engine& engine, Threads& threads);

}  // namespace neurula
