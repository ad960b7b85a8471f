#pragma once

#include "evolve/lattice/archive.hpp"
#include "evolve/lattice/reproduction.hpp"
#include "evolve/search.hpp"

namespace neurula::evolve {

/// A genome with the error that its caller gave it.
struct JudgedGenome {
  ir::Genome genome;
  float error = 0;  ///< The mean over its cases.

  template <class Archive>
  void serialize(Archive& archive) {
    archive(genome, error);
  }
};

/// One population of the default method, whose caller lives the genomes and says what their errors were. Its
/// course depends on nothing but its problem and the calls that are made. One thread may use it at a time.
class AskAndTell {
 public:
  /// The problem must be the default method's. `engine` must outlive this.
  AskAndTell(std::shared_ptr<const Problem> problem, const Engine& engine);

  /// New genomes, which take the place of any that still wait for their errors.
  std::vector<ir::Genome> ask(size_t count);
  /// Takes `cases` errors for each genome that waits, where less is better. Every call must give as many
  /// cases. Throws `Error`, with nothing changed, for errors that do not fit or are not finite.
  void tell(std::span<const double> errors, size_t cases);

  /// How many genomes have had their errors told.
  uint64_t told() const { return state_.told; }
  /// The genome with the least error so far, even if the population has started afresh since.
  const std::optional<JudgedGenome>& best() const { return state_.best; }
  /// The best first.
  std::vector<ir::Genome> population() const;

  Bytes save() const;
  /// Goes on from what `save` gave for the same problem. Throws `Error`, with nothing changed, for other
  /// bytes.
  void restore(std::string_view saved);

 private:
  /// A genome that waits for its errors.
  struct Asked {
    Offspring offspring;
    std::optional<float> errorOfParent;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(offspring.genome, offspring.changes, errorOfParent);
    }
  };

  struct State {
    std::vector<Individual> population;
    std::vector<Asked> asked;
    std::optional<JudgedGenome> best;
    std::vector<uint32_t> seen = std::vector<uint32_t>(Reproduction::kSeenSlots);
    OperatorRecord operators;
    uint32_t founders = 0;
    uint32_t restarts = 0;
    uint64_t calls = 0;  ///< Each call of `ask` or `tell` draws from a stream of its own.
    uint64_t told = 0;
    uint64_t toldWithoutGain = 0;
    uint64_t cases = 0;                                     ///< 0 until the first errors are told.
    double record = std::numeric_limits<double>::lowest();  ///< The highest merit since the last restart.

    bool isValid(const LatticeSettings& settings, const Criteria& criteria) const;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(population, asked, best, seen, operators, founders, restarts, calls, told, toldWithoutGain,
              cases, record);
    }
  };

  Random nextStream();
  PopulationArchive openArchive(Random& random);
  void requireFitting(std::span<const double> errors, size_t cases) const;
  void admit(Asked asked, std::span<const double> errors, PopulationArchive& archive);
  void restart();

  std::shared_ptr<const Problem> problem_;
  LatticeSettings settings_;
  Evaluator evaluator_;  ///< It lives nothing here, and only tells reproduction about the task.
  Noise noise_;          ///< It stays 0, since a genome's errors are told once.
  Goal goal_;            ///< It tells the archive whether errors have a known scale.
  State state_;
};

}  // namespace neurula::evolve
