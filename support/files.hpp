// Every file that the project reads or writes goes through here, so that a `FileGuard` sees it.
#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <memory>
#include <optional>
#include <string_view>

#include "support/source.hpp"

namespace neurula {

using Path = std::filesystem::path;

/// These read a file, or standard input for `-`. They throw `Error` where it is unreadable or over
/// `limitInMiB`.
std::string readBytes(const Path& path, size_t limitInMiB);
SourcePtr readSource(const Path& path, size_t limitInMiB);

/// A file that appears whole or not at all: until `commit`, what stood at its path is untouched. A file that
/// it replaces keeps its owner, its permissions and its links. `-` is standard output. A device, a pipe and
/// an open descriptor such as `/dev/stderr` are written directly. Every failure throws `Error`.
class OutputFile {
 public:
  /// Under a `FileGuard`, it refuses a path that is one of the command's inputs or another open output.
  /// `previousVersion` names an input that this output updates, and so may replace.
  explicit OutputFile(const Path& path, const std::optional<Path>& previousVersion = {});
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  void write(std::string_view text) {
    buffer_.append(text);
    flushIfFull();
  }

  template <class... Arguments>
  void print(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
    fmt::format_to(fmt::appender(buffer_), format, std::forward<Arguments>(arguments)...);
    flushIfFull();
  }

  void makeExecutable() { executable_ = true; }
  /// Hands all that was written to the system, so that a lack of space shows now.
  void flush();
  void commit();

 private:
  struct Destination;

  void flushIfFull() {
    constexpr size_t kBufferSize = size_t{1} << 16;
    if (buffer_.size() >= kBufferSize) flush();
  }

  Path path_;
  std::unique_ptr<Destination> destination_;  ///< Null once committed.
  fmt::memory_buffer buffer_;
  bool executable_ = false;
};

/// Writes a whole `OutputFile`.
void writeFile(const Path& path, std::string_view text);
/// As `writeFile`, for a file that the command has read and now changes on purpose.
void rewriteFile(const Path& path, std::string_view text);

}  // namespace neurula
