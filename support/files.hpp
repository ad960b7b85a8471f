#pragma once

#include <fmt/format.h>

#include <cstdio>
#include <filesystem>
#include <string_view>

#include "support/source.hpp"

namespace neurula {

using Path = std::filesystem::path;

/// These read a file, or standard input for `-`. They throw `Error` where it is unreadable or over
/// `limitInMiB`.
std::string readBytes(const Path& path, size_t limitInMiB);
SourcePtr readSource(const Path& path, size_t limitInMiB);

/// A file that appears whole or not at all: until `commit`, what stood at its path is untouched.
/// `-` is standard output, and a device or a pipe is written in place. Every failure throws `Error`.
class OutputFile {
 public:
  explicit OutputFile(const Path& path);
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
  void flushIfFull() {
    constexpr size_t kBufferSize = size_t{1} << 16;
    if (buffer_.size() >= kBufferSize) flush();
  }
  [[noreturn]] void fail() const;

  Path path_;
  Path draft_;  ///< Empty where the file is written in place.
  std::FILE* file_ = nullptr;
  fmt::memory_buffer buffer_;
  bool executable_ = false;
};

void writeFile(const Path& path, std::string_view text);

}  // namespace neurula
