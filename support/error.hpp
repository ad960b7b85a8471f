#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

#include "support/source.hpp"

namespace neurula {

/// Lays out every message that points into a file: `file:line:column: heading`, the line, carets and the
/// hint.
std::string locatedMessage(const Source& source, Span span, std::string_view heading, std::string_view hint);

/// Wrong usage, or an input or output that cannot be used. `what()` is the whole message, ready to print.
class Error : public std::runtime_error {
 public:
  /// The part of a file that an error points to.
  struct Place {
    std::string file;
    Location begin, end;
  };

  explicit Error(std::string_view message, std::string_view hint = {});
  Error(const Source& source, Span span, std::string_view message, std::string_view hint = {});

  /// The message alone, without its place or hint.
  const std::string& message() const { return parts_->message; }
  const std::string& hint() const { return parts_->hint; }
  const std::optional<Place>& place() const { return parts_->place; }

 private:
  struct Parts {
    std::string message, hint;
    std::optional<Place> place;
  };

  std::shared_ptr<const Parts> parts_;  ///< Shared, so that copying an exception cannot throw.
};

/// Where a value was written. It is kept with the value, so that an error found later can point there.
struct Origin {
  SourcePtr source;  ///< Null for a flag or a default.
  Span span;

  Error error(std::string_view message, std::string_view hint = {}) const {
    return source ? Error(*source, span, message, hint) : Error(message, hint);
  }
};

}  // namespace neurula
