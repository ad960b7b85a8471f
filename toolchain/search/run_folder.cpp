#include "toolchain/search/run_folder.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include "compiler/check/checker.hpp"
#include "support/text.hpp"
#include "toolchain/load/world_beside.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLockName = "run.lock";

}  // namespace

// NFS passes a lock on to other machines only for a file that is open for writing.
RunFolder::RunFolder(Path path) : path_(std::move(path)), champion_(path_ / "best.genome") {
  if (std::error_code error; fs::create_directories(path_, error), error)
    throw Error(fmt::format("cannot make the folder {}: {}", printable(path_.string()), error.message()));
  for (struct stat status{}; status.st_nlink == 0;) {
    const int opened = open((path_ / kLockName).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (opened < 0) return;  // In a folder that it cannot write to, a search can only read a result.
    lock_.emplace(opened);
    if (flock(opened, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
      throw Error(fmt::format("a search is running in {} now", printable(path_.string())));
    // The search that had the lock removes its file as it ends, perhaps after this one opened it.
    checked(fstat(opened, &status));
  }
}

RunFolder::~RunFolder() {
  if (lock_) unlink((path_ / kLockName).c_str());
}

void RunFolder::requireUnused() const {
  if (fs::exists(store()))
    throw Error(fmt::format("{} already holds a run", printable(path_.string())),
                "go on with it by `--resume`, or choose another folder");
  for (const Path& file : {champion_, worldBeside(champion_), page(), summary()})
    if (fs::exists(file))
      throw Error(fmt::format("{} already holds {}", printable(path_.string()), file.filename().string()),
                  "choose another folder");
}

void RunFolder::writeChampion(const std::string& genome, const std::string& world,
                              const evolve::Store& store) {
  const auto isUsers = [&] {
    if (!fs::exists(champion_)) return false;
    const std::string text = readBytes(champion_, kGenomeLimitInMiB);
    return text != lastWritten_ && text != genome && !store.hasChampion(text);
  };
  for (int number = 2; isUsers(); ++number) champion_ = path_ / fmt::format("best-{}.genome", number);
  rewriteFile(champion_, genome);
  lastWritten_ = genome;
  writeWorld(world);
}

void RunFolder::recogniseChampion(const std::string& genome) {
  if (!lastWritten_ && fs::exists(champion_) && readBytes(champion_, kGenomeLimitInMiB) == genome)
    lastWritten_ = genome;
}

void RunFolder::replaceWorld(const std::string& world) const {
  const Path file = worldBeside(champion_);
  const Path kept = Path(file).concat(".old");
  if (fs::exists(file) && !fs::exists(kept)) fs::rename(file, kept);
  writeWorld(world);
}

void RunFolder::writeWorld(const std::string& world) const {
  if (!fs::exists(worldBeside(champion_))) writeFile(worldBeside(champion_), world);
}

}  // namespace neurula
