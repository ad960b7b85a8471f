#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

namespace neurula {

/// Returns the result of a system call, or throws `std::system_error` where it is negative.
template <class Result>
Result checked(Result result) {
  if (result < 0) throw std::system_error(errno, std::generic_category());
  return result;
}

/// Owns an open file descriptor. Every failure throws `std::system_error`.
class Descriptor {
 public:
  /// Takes the result of a call such as `open`.
  explicit Descriptor(int opened) : number_(checked(opened)) {}
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;
  ~Descriptor() {
    if (number_ >= 0) ::close(number_);
  }

  int number() const { return number_; }

  void write(std::string_view bytes) const {
    while (!bytes.empty()) {
      const ssize_t written = ::write(number_, bytes.data(), bytes.size());
      if (written >= 0 || errno != EINTR) bytes.remove_prefix(checked(written));
    }
  }

  /// Unlike the destructor, this reports a failed write that a network file system has put off.
  void close() { checked(::close(std::exchange(number_, -1))); }

 private:
  int number_;
};

}  // namespace neurula
