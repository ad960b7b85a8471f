#pragma once

#include <nlohmann/json.hpp>

namespace neurula::lsp {

using Json = nlohmann::json;

/// The command that stands for a code action, for a client that takes only commands. Its one argument is the
/// parameters of a `workspace/applyEdit`.
inline constexpr std::string_view kApplyEditCommand = "neurula.applyEdit";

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
struct ClientCapabilities {
  bool markdownHovers = false;
  bool snippets = false;
  bool extendedCompletionKinds = false;  ///< Those above 18, which the first version of the protocol lacked.
  bool codeActionLiterals = false;       ///< Without them, a code action must be a command.
  bool appliesEdits = false;
  bool hierarchicalSymbols = false;
  bool prepareRename = false;
  bool diagnosticTags = false;
  bool relatedInformation = false;
  bool watchesFiles = false;
  bool refreshesHints = false;
  bool refreshesLenses = false;
};

}  // namespace neurula::lsp
