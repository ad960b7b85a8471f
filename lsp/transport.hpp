#pragma once

#include <cstdio>
#include <mutex>
#include <optional>

#include "lsp/protocol.hpp"

namespace neurula::lsp {

/// JSON-RPC messages in the protocol's frames. One thread may receive, and any may send.
class Transport {
 public:
  static constexpr size_t kLargestMessageInMiB = 64;

  Transport(std::FILE* input, std::FILE* output) : input_(input), output_(output) {}

  /// Nothing at the end of the input. Throws `ResponseError` for a malformed message, and can be called
  /// again.
  std::optional<Json> receive();

  void respond(const Json& id, Json result);
  void fail(const Json& id, const ResponseError& error);
  void notify(std::string_view method, Json params);
  /// The client's answer is not waited for.
  void request(std::string_view method, Json params = {});

 private:
  std::optional<std::string> readLine();
  void send(Json message);

  std::FILE* input_;
  std::FILE* output_;
  std::mutex mutex_;
  uint64_t requests_ = 0;  ///< Only the receiving thread makes any.
};

}  // namespace neurula::lsp
