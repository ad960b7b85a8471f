#include "toolchain/system/subprocess.hpp"

#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {

void runProgram(std::vector<std::string> command) {
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  pid_t child = 0;
  if (const int error = posix_spawnp(&child, arguments[0], nullptr, nullptr, arguments.data(), environ))
    throw Error(
        fmt::format("cannot start {}: {}", quote(command[0]), std::generic_category().message(error)));
  int status = 0;
  if (waitpid(child, &status, 0) != child || status != 0)
    throw Error(fmt::format("{} failed", quote(command[0])));
}

TemporaryFolder::TemporaryFolder() {
  std::string name = std::filesystem::absolute(std::filesystem::temp_directory_path() / "neurula-XXXXXX");
  if (mkdtemp(name.data()) == nullptr)
    throw Error(fmt::format("cannot make {}: {}", printable(name), std::generic_category().message(errno)));
  path_ = name;
}

TemporaryFolder::~TemporaryFolder() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace neurula
