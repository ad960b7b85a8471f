#include "support/files.hpp"

#include <fcntl.h>

#include <array>
#include <cerrno>
#include <system_error>

#include "support/assert.hpp"
#include "support/error.hpp"
#include "support/file_guard.hpp"
#include "support/temporary_file.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;

Error readError(const Path& path) {
  return Error(
      fmt::format("cannot read {}: {}", printable(path.string()), std::generic_category().message(errno)));
}

/// Calls `write`, and turns a failure of the system into an `Error` that names `path`.
template <class Write>
void reportingFailure(const Path& path, const Write& write) {
  try {
    write();
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot write {}: {}", path == "-" ? "standard output" : printable(path.string()),
                            error.code().message()));
  }
}

/// The folder that has a link for each open descriptor, and that `/dev/stdout` and `/dev/fd` lead to.
Path descriptorFolder() { return fmt::format("/proc/{}/fd", getpid()); }

/// Where a write to `path` ends up: a file that need not exist yet, or an entry of `descriptorFolder`.
Path followLinks(Path path) {
  constexpr int kMostLinks = 40;
  if (path == "-") return descriptorFolder() / "1";
  for (int links = 0; links < kMostLinks; ++links) {
    path = fs::canonical(fs::absolute(path).parent_path()) / path.filename();
    if (path.parent_path() == descriptorFolder() || !fs::is_symlink(path)) return path;
    path = path.parent_path() / fs::read_symlink(path);
  }
  throw std::system_error(ELOOP, std::generic_category());
}

/// The open descriptor that `place` stands for. A file that the shell has opened as standard output or error
/// counts too, since replacing it would lose all else that goes there.
std::optional<int> descriptorAt(const Path& place) {
  if (place.parent_path() == descriptorFolder()) return parseNumber<int>(place.filename().string());
  for (const int standard : {STDOUT_FILENO, STDERR_FILENO})
    if (std::error_code absent; fs::equivalent(place, descriptorFolder() / fmt::to_string(standard), absent))
      return standard;
  return std::nullopt;
}

}  // namespace

std::string readBytes(const Path& path, size_t limitInMiB) {
  const bool piped = path == "-";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      piped ? nullptr : std::fopen(path.c_str(), "rbe"), &std::fclose);
  std::FILE* file = piped ? stdin : opened.get();
  if (file == nullptr) throw readError(path);
  FileGuard::addInput(piped ? "/dev/stdin" : path);

  const auto requireWithinLimit = [&](uintmax_t size) {
    if (size > limitInMiB << 20)
      throw Error(fmt::format("{} is over the limit of {} MiB", printable(path.string()), limitInMiB));
  };
  std::string text;
  std::error_code hasNoSize;
  if (const uintmax_t size = fs::file_size(path, hasNoSize); !piped && !hasNoSize) {
    requireWithinLimit(size);
    text.reserve(size);
  }
  std::array<char, size_t{1} << 16> block;
  while (std::feof(file) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (std::ferror(file) != 0) throw readError(path);
    requireWithinLimit(text.size());
  }
  return text;
}

SourcePtr readSource(const Path& path, size_t limitInMiB) {
  return std::make_shared<Source>(path == "-" ? "<stdin>" : path.string(), readBytes(path, limitInMiB));
}

/// Where the bytes go: to exactly one of `stream` and `temporary`.
struct OutputFile::Destination {
  bool mayReplaceInput = false;
  std::optional<FileGuard::Reservation> reservation;
  std::optional<Descriptor> stream;
  std::optional<TemporaryFile> temporary;
};

OutputFile::OutputFile(const Path& path, const std::optional<Path>& previousVersion)
    : path_(path), destination_(std::make_unique<Destination>()) {
  std::error_code absent;
  destination_->mayReplaceInput =
      path == "-" || (previousVersion && fs::equivalent(path, *previousVersion, absent));
  if (!destination_->mayReplaceInput) FileGuard::requireNotInput(path);
  reportingFailure(path, [&] {
    const Path place = followLinks(path);
    if (place != "/dev/null") destination_->reservation.emplace(place, path);
    if (const std::optional<int> descriptor = descriptorAt(place)) {
      destination_->stream.emplace(fcntl(*descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1));
    } else if (fs::exists(path) && !fs::is_regular_file(path)) {
      destination_->stream.emplace(open(path.c_str(), O_WRONLY | O_CLOEXEC));
    } else {
      destination_->temporary.emplace(place);
    }
  });
}

OutputFile::~OutputFile() = default;

void OutputFile::flush() {
  NEURULA_ASSERT(destination_ != nullptr);
  const std::string_view bytes(buffer_.data(), buffer_.size());
  reportingFailure(path_, [&] {
    if (destination_->temporary) return destination_->temporary->write(bytes);
    std::fflush(stdout);  // What was printed earlier comes first.
    destination_->stream->write(bytes);
  });
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  // The command may have read the file since this was opened.
  if (!destination_->mayReplaceInput) FileGuard::requireNotInput(path_);
  if (destination_->temporary) reportingFailure(path_, [&] { destination_->temporary->commit(executable_); });
  destination_.reset();
}

void writeFile(const Path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

void rewriteFile(const Path& path, std::string_view text) {
  OutputFile file(path, path);
  file.write(text);
  file.commit();
}

}  // namespace neurula
