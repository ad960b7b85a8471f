#include "support/temporary_file.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/sendfile.h>
#include <sys/stat.h>

#include <csignal>
#include <cstdio>
#include <random>

namespace neurula {
namespace {

namespace fs = std::filesystem;

constexpr mode_t kNewFileMode = 0666;
constexpr mode_t kExecutableBits = 0111;

struct stat statusOf(const Descriptor& file) {
  struct stat status{};
  checked(fstat(file.number(), &status));
  return status;
}

/// NFS and FAT lack `O_TMPFILE`. There a file is made and unlinked at once, and can only be copied later.
int openUnnamed(const fs::path& folder) {
  const int unnamed = open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, kNewFileMode);
  if (unnamed >= 0 || errno != EOPNOTSUPP) return unnamed;
  const std::string name = folder / fmt::format(".neurula-{:08x}.tmp", std::random_device()());
  const int named = open(name.c_str(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, kNewFileMode);
  if (named >= 0) unlink(name.c_str());
  return named;
}

void copyContents(const Descriptor& from, const Descriptor& to) {
  constexpr size_t kBlock = size_t{1} << 30;
  off_t offset = 0;
  while (checked(sendfile(to.number(), from.number(), &offset, kBlock)) > 0) {
  }
  checked(ftruncate(to.number(), offset));
}

/// Holds back Ctrl-C and its kin while it lives, so that they cannot end the process between two steps.
class BlockedSignals {
 public:
  BlockedSignals() {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before_);
  }
  BlockedSignals(const BlockedSignals&) = delete;
  BlockedSignals& operator=(const BlockedSignals&) = delete;
  ~BlockedSignals() { pthread_sigmask(SIG_SETMASK, &before_, nullptr); }

 private:
  sigset_t before_{};
};

}  // namespace

TemporaryFile::TemporaryFile(fs::path target)
    : target_(std::move(target)), file_(openUnnamed(target_.parent_path())) {
  // A rename would replace even a file that is read-only.
  if (fs::exists(target_)) checked(access(target_.c_str(), W_OK));
}

void TemporaryFile::commit(bool executable) const {
  const BlockedSignals blocked;
  struct stat old{};
  const bool exists = stat(target_.c_str(), &old) == 0;
  if (!exists) old = statusOf(file_);
  const bool keepsOwner = fchown(file_.number(), old.st_uid, old.st_gid) == 0;
  // A program is always a new file, as a linker makes it, since the old one may be running.
  if (exists && !executable && (old.st_nlink > 1 || !keepsOwner)) return copyIntoTarget();
  // A file system without permissions refuses this, and then there are none to keep.
  fchmod(file_.number(), (old.st_mode & ALLPERMS) | (executable ? kExecutableBits : 0));
  renameOverTarget();
}

void TemporaryFile::renameOverTarget() const {
  const struct stat status = statusOf(file_);
  const std::string unnamed = fmt::format("/proc/self/fd/{}", file_.number());
  const fs::path named = target_.parent_path() / fmt::format(".neurula-{}.tmp", status.st_ino);
  try {
    if (linkat(AT_FDCWD, unnamed.c_str(), AT_FDCWD, named.c_str(), AT_SYMLINK_FOLLOW) != 0) {
      Descriptor copy(open(named.c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, S_IRUSR | S_IWUSR));
      if (fchown(copy.number(), status.st_uid, status.st_gid) == 0) fchmod(copy.number(), status.st_mode);
      copyContents(file_, copy);
      copy.close();
    }
    checked(std::rename(named.c_str(), target_.c_str()));
  } catch (const std::system_error&) {
    unlink(named.c_str());
    throw;
  }
}

void TemporaryFile::copyIntoTarget() const {
  Descriptor target(open(target_.c_str(), O_WRONLY | O_CLOEXEC));
  // The space is taken first, so that a full disk leaves the old contents whole.
  const off_t size = statusOf(file_).st_size;
  if (size > 0 && fallocate(target.number(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 && errno != EOPNOTSUPP)
    throw std::system_error(errno, std::generic_category());
  copyContents(file_, target);
  target.close();
}

}  // namespace neurula
