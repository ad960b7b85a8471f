#pragma once

#include <memory>
#include <span>
#include <string_view>

#include "runtime/tasks/task.hpp"
#include "runtime/tissue/tissue.hpp"
#include "support/error.hpp"

namespace neurula {

/// Asks for a map of cell types, which is compared with the tissue once, when the life ends. That counts as
/// one scored step with one output, whose error is the share of the sites that are wrong.
///
/// Each *region* is a situation with one case. It is the sites of a 3x3 tile that ask for the same type.
class PatternTask final : public OpenLoopTask {
 public:
  /// Fewer than this share of the sites may be wrong, unless the world gives another tolerance.
  static constexpr float kDefaultTolerance = 0.1F;

  /// Reads a line for each row, with a digit for `acpt0` to `acpt9`, `c` for `cpt`, `.` for an empty site and
  /// `?` for one that is not scored. Spaces and empty lines are ignored. Throws `Error` at `origin`.
  PatternTask(std::string_view drawing, const Origin& origin);

  Size size() const { return size_; }
  /// The drawing's symbol for each site, row after row.
  const std::string& symbols() const { return symbols_; }
  /// The neuron types that it asks for, in order.
  std::vector<ir::Operand> types() const;
  /// `found` has the type at each site, row after row, and no operand where there is no neuron. `errors` may
  /// be null.
  Tally score(std::span<const ir::Operand> found, float tolerance, CaseErrors* errors) const;

  uint32_t sensors() const override { return 0; }
  uint32_t actuators() const override { return 0; }
  uint64_t length() const override;
  uint32_t situations() const override { return regionCount_; }
  bool dependsOnSeed() const override { return false; }
  void present(Agent& agent, uint64_t /*seed*/) const override { agent.hold({}, length()); }
  std::string toToml() const override;

 private:
  void findRegions();

  Size size_{0, 0};
  std::string symbols_;            ///< By site, row after row.
  std::vector<uint32_t> regions_;  ///< By site, where it is scored.
  uint32_t regionCount_ = 0;
};

/// Wolpert's French flag, hung from its pole: three equal bands of `acpt0`, `acpt1` and `acpt2`, from the
/// top.
std::shared_ptr<const Task> makeFrenchFlagTask();

}  // namespace neurula
