#pragma once

#include <fmt/format.h>

#include "compiler/check/module.hpp"
#include "compiler/ir/usage.hpp"
#include "support/text.hpp"

namespace neurula::lints {

/// The least and the most that a value can be.
struct Bounds {
  float low = 0;
  float high = 1;

  /// The running value after an arithmetic atom.
  Bounds after(ir::Op op, Bounds x) const;
};

/// What a lint looks at, and where it reports. The analyses are the optimiser's own.
class Context {
 public:
  explicit Context(const Module& itsModule);

  /// False where errors have left items out of the genome.
  bool isWhole() const { return whole_; }
  /// The genes of the module's own file that have no errors.
  const std::vector<uint32_t>& genes() const { return genes_; }
  /// False only where the gene is sure never to fire.
  bool mayFire(uint32_t gene) const { return !whole_ || facts.expressedIn(gene) != 0; }
  /// The bounds of a gene's value in these contexts.
  Bounds boundsOf(uint32_t gene, ir::Contexts contexts) const;

  ir::Effect effectOf(ir::Item command) const { return info(command.op, facts.model()).effect; }

  /// These take items of the module's own file, and quote them as they are written.
  Span spanOf(const ir::Item& item) const { return module.syntaxOf(item).span; }
  std::string quoted(const ir::Item& item) const { return quote(module.root().source->text(spanOf(item))); }
  std::string quotedOperand(const ir::Item& item) const {
    return quote(module.root().text(module.syntaxOf(item).operand));
  }

  Diagnostic& warn(Code code, Span span, std::string message, std::string hint);
  /// Takes away a span with the space that it leaves, but keeps the comments in it.
  Fix removal(std::string title, Span span) const;
  Fix geneRemoval(uint32_t gene) const;
  /// Whether the genome would get the same sensors and actuators without these items. Without a world it gets
  /// those that it names, so even a dead item can matter.
  bool peripheryStaysWithout(std::span<const ir::Item> items) const;

  std::vector<Diagnostic> warnings() && { return std::move(warnings_); }

  const Module& module;
  const ir::Facts facts;
  const ir::Usage usage;

 private:
  bool whole_;
  std::vector<uint32_t> genes_;
  ir::Periphery namedByLiveGenes_;
  std::vector<Diagnostic> warnings_;
};

}  // namespace neurula::lints
