#include "support/file_guard.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/assert.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;

FileGuard* active = nullptr;

/// Whether `file` is a regular file that one of `paths` leads to.
bool isAmong(const fs::path& file, const std::set<fs::path>& paths) {
  std::error_code absent;
  return fs::is_regular_file(file, absent) &&
         std::ranges::any_of(paths, [&](const fs::path& path) { return fs::equivalent(path, file, absent); });
}

}  // namespace

FileGuard::FileGuard() : inputs_{"/proc/self/exe"} {  // A built simulator may hold its genome's only copy.
  NEURULA_ASSERT(active == nullptr);
  active = this;
}

FileGuard::~FileGuard() { active = nullptr; }

void FileGuard::addInput(const fs::path& input) {
  if (active == nullptr) return;
  const std::scoped_lock lock(active->mutex_);
  active->inputs_.insert(input);
}

void FileGuard::requireNotInput(const fs::path& output) {
  if (active == nullptr) return;
  const std::scoped_lock lock(active->mutex_);
  if (isAmong(output, active->inputs_))
    throw Error(fmt::format("writing {} would destroy an input", printable(output.string())),
                "choose another path");
}

FileGuard::Reservation::Reservation(fs::path place, const fs::path& output) : place_(std::move(place)) {
  if (active == nullptr) return;
  const std::scoped_lock lock(active->mutex_);
  if (isAmong(place_, active->outputs_) || !active->outputs_.insert(place_).second)
    throw Error(fmt::format("two outputs cannot go to the same place, {}", printable(output.string())));
}

FileGuard::Reservation::~Reservation() {
  if (active == nullptr) return;
  const std::scoped_lock lock(active->mutex_);
  active->outputs_.erase(place_);
}

}  // namespace neurula
