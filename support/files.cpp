#include "support/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>
#include <utility>

#include "support/drafts.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace neurula {
namespace {

namespace fs = std::filesystem;

Error systemError(std::string_view action, const Path& path) {
  const std::string reason = std::generic_category().message(errno);
  return Error(fmt::format("cannot {} {}: {}", action, printable(path.string()), reason));
}

}  // namespace

std::string readBytes(const Path& path, size_t limitInMiB) {
  const bool piped = path == "-";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> opened(
      piped ? nullptr : std::fopen(path.c_str(), "rbe"), &std::fclose);
  std::FILE* file = piped ? stdin : opened.get();
  if (file == nullptr) throw systemError("read", path);

  std::string text;
  std::array<char, size_t{1} << 16> block;
  while (std::feof(file) == 0) {
    text.append(block.data(), std::fread(block.data(), 1, block.size(), file));
    if (std::ferror(file) != 0) throw systemError("read", path);
    if (text.size() > limitInMiB << 20)
      throw Error(fmt::format("{} is over the limit of {} MiB", printable(path.string()), limitInMiB));
  }
  return text;
}

SourcePtr readSource(const Path& path, size_t limitInMiB) {
  return std::make_shared<Source>(path == "-" ? "<stdin>" : path.string(), readBytes(path, limitInMiB));
}

OutputFile::OutputFile(const Path& path) : path_(path) {
  std::error_code error;
  const fs::file_status status = fs::status(path, error);
  if (path == "-" || path == "/dev/stdout") {
    file_ = stdout;
  } else if (fs::exists(status) && !fs::is_regular_file(status)) {
    file_ = std::fopen(path.c_str(), "wbe");
  } else if (!fs::exists(status) || access(path.c_str(), W_OK) == 0) {
    if (fs::exists(status)) path_ = fs::canonical(path);  // Write through a symbolic link, not over it.
    draft_ = path_.parent_path() / fmt::format(".{}.{}.draft", path_.filename().string(), getpid());
    file_ = std::fopen(draft_.c_str(), "wbxe");
    if (file_ != nullptr) noteDraft(draft_.c_str());
    if (file_ != nullptr && fs::exists(status)) fs::permissions(draft_, status.permissions(), error);
  }
  if (file_ == nullptr) fail();
}

OutputFile::~OutputFile() {
  if (file_ != nullptr && file_ != stdout) std::fclose(file_);
  if (draft_.empty()) return;
  std::remove(draft_.c_str());
  forgetDraft(draft_.c_str());
}

void OutputFile::flush() {
  if (std::fwrite(buffer_.data(), 1, buffer_.size(), file_) != buffer_.size() || std::fflush(file_) != 0)
    fail();
  buffer_.clear();
}

void OutputFile::commit() {
  flush();
  if (file_ != stdout && std::fclose(std::exchange(file_, nullptr)) != 0) fail();
  if (draft_.empty()) return;
  if (executable_)
    fs::permissions(draft_, fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                    fs::perm_options::add);
  if (std::rename(draft_.c_str(), path_.c_str()) != 0) fail();
  forgetDraft(draft_.c_str());
  draft_.clear();
}

void OutputFile::fail() const { throw systemError("write", path_ == "-" ? "standard output" : path_); }

void writeFile(const Path& path, std::string_view text) {
  OutputFile file(path);
  file.write(text);
  file.commit();
}

}  // namespace neurula
