#pragma once

#include "evolve/lattice/individual.hpp"
#include "evolve/lattice/settings.hpp"
#include "evolve/selection/lexicase.hpp"

namespace neurula::evolve {

/// The genome without the genes that never fire and the commands that nothing notices.
ir::Genome withoutDeadCode(const ir::Genome& genome);

/// The default method's population. It holds one genome for each behaviour and prefers the smaller, and it
/// allows for luck wherever it compares two.
class PopulationArchive {
 public:
  /// A view of `members`. All of the arguments must outlive it. Where returns are open-ended, it takes their
  /// scale from how much the members differ.
  PopulationArchive(std::vector<Individual>& members, const Noise& noise, const LatticeSettings& settings,
                    const Goal& goal, Random& random);

  bool empty() const { return members_.empty(); }
  std::span<const Individual> members() const { return members_; }
  /// These need a member: a parent by lexicase selection, and the member with the most merit.
  const Individual& select();
  const Individual& best() const;

  /// Whether one episode says too little of a genome to tell it from its neighbours.
  bool isNoisy() const;
  /// How much of its overall error could be luck: one standard error where the task `isNoisy`, and otherwise
  /// 0.
  double doubt(const Individual& individual) const;
  /// Higher is better. Passing outranks any error, since only passing solves a task.
  double merit(const Individual& individual) const;
  /// The least gain in merit that counts as one.
  double leastGain() const;

  /// A newcomer takes the place of one that behaves alike, which lets the population drift, unless it is only
  /// a bulkier way of doing the same. Otherwise it takes a free place, or competes for one.
  void admit(Individual newcomer);
  /// Adds a life to the member with this genome, and returns that member. Null where it is no longer there,
  /// or the life was abandoned, which removes it.
  const Individual* record(const ir::Genome& genome, const Assessment& life, Noise& noise);

 private:
  Objectives::Tolerances tolerances(float usual) const { return {usual, usual * scale_}; }
  bool behaveAlike(const Individual& a, const Individual& b) const;
  bool leadsSomewhere(const Individual& newcomer) const;
  /// Call it after any change to the members.
  void refresh();

  std::vector<Individual>& members_;
  const Noise& noise_;
  const LatticeSettings& settings_;
  const Goal& goal_;
  Random& random_;
  float scale_ = 1;  ///< The size of the overall error that matches 1 in the others.
  std::vector<const Objectives*> objectives_;
  LexicaseSelection selection_;
};

}  // namespace neurula::evolve
