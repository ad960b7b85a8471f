#pragma once

#include <map>
#include <string>

namespace neurula::evolve {

/// All that defines a search, as text by name. The run store keeps it, and the queue sends it to workers.
using StoredSettings = std::map<std::string, std::string>;

}  // namespace neurula::evolve
