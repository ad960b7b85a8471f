#pragma once

#include <filesystem>

#include "support/descriptor.hpp"

namespace neurula {

/// The next contents of a regular file, while they are being written. They have no name until `commit`, so
/// nothing is left behind however the process ends. Every failure throws `std::system_error`.
class TemporaryFile {
 public:
  /// `target` is absolute, is no symbolic link, and need not exist.
  explicit TemporaryFile(std::filesystem::path target);

  void write(std::string_view bytes) const { file_.write(bytes); }

  /// Makes these the target's contents, and keeps its owner, permissions and hard links. That is one atomic
  /// rename where a new file can have all of those, and otherwise a copy into the old file.
  void commit(bool executable) const;

 private:
  void renameOverTarget() const;
  void copyIntoTarget() const;

  std::filesystem::path target_;
  Descriptor file_;
};

}  // namespace neurula
