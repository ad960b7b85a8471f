#pragma once

#include <nlohmann/json.hpp>

namespace neurula::lsp {

using Json = nlohmann::json;

/// The answer to a request that cannot be met.
class ResponseError : public std::runtime_error {
 public:
  enum class Code : int32_t {
    ParseError = -32700,
    InvalidRequest = -32600,
    MethodNotFound = -32601,
    InvalidParams = -32602,
    InternalError = -32603,
    ServerNotInitialized = -32002,
    RequestCancelled = -32800,
    ContentModified = -32801,
    RequestFailed = -32803,
  };

  ResponseError(Code itsCode, const std::string& message) : std::runtime_error(message), code(itsCode) {}

  Code code;
};

/// What the client says that it can handle. The server uses nothing else.
struct ClientAbilities {
  bool markdownHovers = false;
  bool snippets = false;
  bool codeActionKinds = false;
  bool hierarchicalSymbols = false;
  bool prepareRename = false;
  bool diagnosticTags = false;
  bool relatedInformation = false;
  bool watchesFiles = false;
  bool refreshesHints = false;
  bool refreshesLenses = false;
};

}  // namespace neurula::lsp
