// Applies the lints' fixes. What is dead in a file by itself may be needed from outside it, so each fix is
// tried first, and kept only if everything that depends on the file behaves as it did.
#pragma once

#include "compiler/check/checker.hpp"

namespace neurula {

/// A genome whose meaning depends on a file: the file itself, or a genome that uses it.
struct Dependent {
  std::string name;  ///< As the `FileProvider` reads it.
  /// The labels or places of the genes that its worlds knock out.
  std::vector<std::string> needs;
  /// The cells that its worlds' claims name, which may be by its `let` names.
  std::vector<std::string> claimedNames;
};

/// Tells whether an edit to a file would change what depends on it. The file's own behaviour is left to the
/// caller, unless its worlds name its genes or cells.
class DependentsGuard {
 public:
  /// `files` must outlive this. It may be null where there are no dependents.
  DependentsGuard(SourcePtr file, const FileProvider* files, std::vector<Dependent> dependents);

  /// Whether each dependent behaves as before with this text in the file, both whole and without each gene
  /// that it `needs`. False if one has an error in another file, since what it needs is then unknown.
  bool allows(const std::string& text) const;
  /// The bytes of genome that each call of `allows` analyses.
  size_t cost() const { return cost_; }

 private:
  /// What must stay the same of one dependent.
  struct Fingerprint {
    size_t errors = 0;
    uint64_t hash = 0;
    ir::Periphery periphery;
    std::vector<std::optional<uint64_t>> knockouts;   ///< For each of its `needs` that names a gene.
    std::vector<std::optional<ir::Operand>> claimed;  ///< For each of its `claimedNames` that is a `let`.

    friend bool operator==(const Fingerprint&, const Fingerprint&) = default;
  };

  Fingerprint fingerprintOf(const Dependent& dependent, const Module& module) const;

  SourcePtr file_;
  const FileProvider* files_;
  std::vector<Dependent> dependents_;
  std::vector<Fingerprint> before_;
  bool anyIsBroken_ = false;
  size_t cost_ = 0;
};

/// The text with the edits made. They must not overlap.
std::string applyEdits(std::string_view text, std::vector<Edit> edits);

/// The file's text after every fix that keeps its behaviour and that of its dependents, including the fixes
/// that earlier ones lead to. A file with errors is left as it is.
std::string applySafeFixes(SourcePtr source, const FileProvider* files,
                           std::vector<Dependent> dependents = {});

}  // namespace neurula
