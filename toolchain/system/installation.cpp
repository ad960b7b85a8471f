#include "toolchain/system/installation.hpp"

#include <dlfcn.h>
#include <link.h>

namespace neurula {
namespace {

/// This code is in `bin/neurula`, or in the shared library in `lib/`.
const Path& prefix() {
  static const Path found = [] {
    Dl_info symbol{};
    link_map* object = nullptr;
    dladdr1(&found, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
    const bool isExecutable = object == nullptr || *object->l_name == '\0';
    return std::filesystem::canonical(isExecutable ? "/proc/self/exe" : object->l_name)
        .parent_path()
        .parent_path();
  }();
  return found;
}

}  // namespace

Path standardLibraryFolder() { return prefix() / NEURULA_STDLIB_DIR; }
Path archiveFolder() { return prefix() / NEURULA_ARCHIVE_DIR; }

}  // namespace neurula
