// Where the files that come with the executable are. A build tree and an installation have the same layout.
#pragma once

#include "support/files.hpp"

namespace neurula {

Path standardLibraryFolder();
/// The archives that `neurula build` links.
Path archiveFolder();

}  // namespace neurula
