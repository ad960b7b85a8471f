// A genome lowered for the lattice: the kernel that a neuron runs in each step, and what its rows mean.
#pragma once

#include <string>
#include <vector>

#include "compiler/ir/facts.hpp"
#include "compiler/ir/kernel.hpp"

namespace neurula::ir {

struct Program {
  static constexpr uint32_t kAbsent = ~uint32_t{0};

  // Every kernel starts with these rows. The kernel updates the first two in place.
  static constexpr Row kActivationRow = 0;
  static constexpr Row kTransmitterRow = 1;  ///< An index into `transmitters`.
  static constexpr Row kNeuronRow = 2;       ///< 1 where the lane holds a neuron, else 0.
  static constexpr Row kProteinKeptRow = 3;  ///< The share of an internal protein that outlasts a step.
  static constexpr Row kRestingKeptRow = 4;  ///< The same for activation, in a step with no `EXT` or `INH`.
  static constexpr Row kStimulatedKeptRow = 5;  ///< The same in a step with either.

  /// A diffusing substrate, or the axis, that a gene reads or a command follows.
  struct Field {
    Operand substrate;
    Row level = kNoRow;        ///< Input.
    Row made = kNoRow;         ///< Result, for an external protein.
    bool presenceOnly = true;  ///< Whether the kernel asks no more than if the level is above 0.
  };

  struct NeuronType {
    Operand substrate;
    Contexts contexts = 0;
    Row membership = kNoRow;  ///< Input: 1 where the neuron has this type, else 0.
    uint32_t field = kAbsent;
    /// Whether one can be born of a mother that is past her first step, or descend from one that was. All
    /// other neurons are born in an unbroken run of steps at the start of a life.
    bool bornLate = false;
  };

  struct Protein {
    Operand substrate;
    Row level = kNoRow;  ///< Updated in place.
    Row gift = kNoRow;   ///< Written in place: the level with which the neuron's daughters start.
  };

  struct Transmitter {
    Operand substrate;
    Row level = kNoRow;   ///< Input.
    Row change = kNoRow;  ///< Result: `up - down`. Without it the weights for this transmitter stay at 1.
    Row relax = kNoRow;   ///< Result.
  };

  /// The signal that a gene reads from the cells of one type.
  struct Receptor {
    Operand source;
    uint32_t type = kAbsent;  ///< An index into `types`, where the source is a neuron type.
    /// Input: `flush(min(1, sum of w * a))` over the neuron's synapses from those cells, by ascending source.
    Row level = kNoRow;
  };

  /// All occurrences of one command that acts by chance, with one substrate and range.
  struct Chance {
    Item command;
    uint32_t target = 0;  ///< An index into `types` for `SPL`, and into `fields` for a gradient.
    Contexts expressedIn = 0;
    uint32_t firstOccurrence = 0;  ///< Into `occurrences`.
    uint32_t occurrenceCount = 0;
    uint32_t firstPeer = 0;  ///< Into `peers`.
    uint32_t peerCount = 0;  ///< 0 unless the genome has the same cone with another range.
  };

  /// An occurrence of a cone that the genome has with several ranges. They all count as one command when the
  /// occurrences are numbered for their draws.
  struct Peer {
    Row chance;
    uint8_t range;
  };

  /// A gain or an atom's number that has a row of its own. An `EXT` or an `INH` has two, one as each of those
  /// commands, so that its sign can change too.
  struct Parameter {
    uint32_t item;  ///< An index into `Genome::items`.
    Op op;
    Row row;

    /// Its value in a genome that differs from the program's only in its numbers and their signs.
    float valueIn(const Genome& genome) const {
      const Item own = genome.items()[item];
      return own.op == op ? own.gain() : 0;
    }
  };

  KernelCode kernel;
  std::vector<Field> fields;
  std::vector<NeuronType> types;          ///< The stem cell's is first.
  std::vector<Protein> proteins;          ///< In order of their rows.
  std::vector<Transmitter> transmitters;  ///< `eNT` is first.
  std::vector<Receptor> receptors;        ///< One for each source, in order of first use.
  std::vector<Chance> births;             ///< In order of their types' codes.
  std::vector<Chance> cones;
  std::vector<Chance> fates;              ///< `DIE`, and then `MOV` in order of its substrates' codes.
  std::vector<Row> occurrences;           ///< Results: each occurrence's chance, in the genome's order.
  std::vector<Peer> peers;                ///< For each such cone, in the genome's order.
  std::vector<Row> geneValues;            ///< Results: each gene's c, where that was asked for.
  std::vector<uint32_t> occurrenceGenes;  ///< With those, the gene that each occurrence is in.
  std::vector<Parameter> parameters;      ///< Constants of the kernel, where that was asked for.

  std::span<const Row> occurrencesOf(const Chance& chance) const {
    return std::span(occurrences).subspan(chance.firstOccurrence, chance.occurrenceCount);
  }
  std::span<const Peer> peersOf(const Chance& chance) const {
    return std::span(peers).subspan(chance.firstPeer, chance.peerCount);
  }
  std::span<const uint32_t> genesOf(const Chance& chance) const {
    return std::span(occurrenceGenes).subspan(chance.firstOccurrence, chance.occurrenceCount);
  }
};

/// What has rows in a kernel: only the commands' effects, each gene's value too, or each number too.
enum class Exposure : uint8_t { Effects, Genes, Numbers };

/// Lowers any genome of the lattice model, optimised or not, and assumes nothing of the settings.
Program lower(const Genome& genome, Exposure exposure = Exposure::Effects);

/// A listing of the kernel, for people to read.
std::string print(const Program& program);

}  // namespace neurula::ir
