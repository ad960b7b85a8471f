#pragma once

#include "compiler/check/module.hpp"

namespace neurula {

inline constexpr size_t kGenomeLimitInMiB = 16;

/// How the checker, which does no I/O, gets at the files that a genome uses.
class FileProvider {
 public:
  virtual ~FileProvider() = default;

  /// The name of the file that `use "path"` means in the file `from`, if there is one.
  virtual std::optional<std::string> find(const std::string& from, std::string_view path) const = 0;
  /// The same for all names of one file.
  virtual std::string identify(const std::string& name) const = 0;
  /// May throw `Error`.
  virtual SourcePtr read(const std::string& name) const = 0;
};

/// Parses, resolves and type-checks a genome, and reports every error in it once. Without `files`, each `use`
/// is an error.
Module check(SourcePtr source, const FileProvider* files = nullptr);

/// Reports the sensors, actuators and reward cell that the genome names and its world lacks.
void checkAgainstWorld(Module& module, ir::Periphery periphery);

}  // namespace neurula
