#include "toolchain/installation.hpp"

namespace neurula {
namespace {

Path prefix() { return std::filesystem::read_symlink("/proc/self/exe").parent_path().parent_path(); }

}  // namespace

Path standardLibraryFolder() { return prefix() / NEURULA_STDLIB_DIR; }
Path archiveFolder() { return prefix() / NEURULA_ARCHIVE_DIR; }

}  // namespace neurula
