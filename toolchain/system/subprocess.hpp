#pragma once

#include <string>
#include <vector>

#include "support/files.hpp"

namespace neurula {

/// Runs a program from the search path, with no shell, and waits for it. Throws `Error` where it cannot be
/// started or fails.
void runProgram(std::vector<std::string> command);

/// A new private folder, removed with all that it holds when this goes.
class TemporaryFolder {
 public:
  TemporaryFolder();
  TemporaryFolder(const TemporaryFolder&) = delete;
  TemporaryFolder& operator=(const TemporaryFolder&) = delete;
  ~TemporaryFolder();

  Path operator/(const Path& name) const { return path_ / name; }

 private:
  Path path_;
};

}  // namespace neurula
