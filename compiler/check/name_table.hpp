#pragma once

#include <unordered_map>

#include "compiler/check/module.hpp"

namespace neurula {

/// Gives the words in brackets and in `let` statements their values. It records each name and each mention in
/// the module, and reports errors there.
class NameTable {
 public:
  /// `module` must outlive this.
  explicit NameTable(Module& module) : module_(module) {}

  /// A `let` can use only the names that were defined before it.
  void define(const syntax::Tree& file, const syntax::Let& let);
  /// From here on, operands are resolved, and can use every name.
  void finishDefinitions() { defining_ = false; }
  bool contains(std::string_view name) const { return names_.contains(name); }

  /// The value of an operand, or nothing where it has an error.
  std::optional<ir::Operand> resolve(const syntax::Tree& file, const syntax::Token& token, float maxNumber);

  /// False after a failed `use`. Its file might have defined any name, so unknown names are not reported.
  bool isComplete = true;

 private:
  /// Reads a number, a substrate or a name from a `let`.
  Module::Mention lookUp(const syntax::Tree& file, const syntax::Token& operand, float maxNumber);
  std::optional<ir::Operand> resolveNumber(const syntax::Tree& file, const syntax::Token& token,
                                           float maxNumber);
  /// `subject` starts the message, and `value` is the number, if it could be read.
  void reportBadNumber(const syntax::Tree& file, Span span, std::string_view subject,
                       std::optional<float> value, float maxNumber);

  Module& module_;
  std::unordered_map<std::string_view, uint32_t> names_;  ///< Positions in the module's names.
  bool defining_ = true;
};

/// Whether a `let` may not take this name.
bool isReservedName(std::string_view name);

}  // namespace neurula
