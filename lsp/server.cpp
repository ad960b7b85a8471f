#include "lsp/server.hpp"

#include "lsp/features.hpp"
#include "lsp/live_results.hpp"
#include "lsp/world_features.hpp"

namespace neurula::lsp {
namespace {

using enum ResponseError::Code;

const std::map<std::string_view, Json (*)(const Query&)>& features() {
  static const std::map<std::string_view, Json (*)(const Query&)> byMethod{
      {"textDocument/codeAction", codeActions},
      {"textDocument/completion", completion},
      {"textDocument/signatureHelp", signatureHelp},
      {"textDocument/hover", hover},
      {"textDocument/definition", definition},
      {"textDocument/references", references},
      {"textDocument/documentHighlight", highlights},
      {"textDocument/prepareRename", prepareRename},
      {"textDocument/rename", rename},
      {"textDocument/documentSymbol", documentSymbols},
      {"textDocument/foldingRange", foldingRanges},
      {"textDocument/formatting", formatting},
      {"textDocument/semanticTokens/full", semanticTokens},
  };
  return byMethod;
}

ClientCapabilities readClientCapabilities(const Json& params) {
  const auto at = [&](const std::string& path) {
    const Json::json_pointer pointer("/capabilities/" + path);
    return params.contains(pointer) ? params[pointer] : Json();
  };
  const auto lists = [&](const std::string& path, const Json& value) {
    return std::ranges::count(at(path), value) > 0;
  };
  return {.markdownHovers = lists("textDocument/hover/contentFormat", "markdown"),
          .snippets = at("textDocument/completion/completionItem/snippetSupport") == true,
          .extendedCompletionKinds = at("textDocument/completion/completionItemKind/valueSet").is_array(),
          .codeActionLiterals = at("textDocument/codeAction/codeActionLiteralSupport").is_object(),
          .appliesEdits = at("workspace/applyEdit") == true,
          .hierarchicalSymbols = at("textDocument/documentSymbol/hierarchicalDocumentSymbolSupport") == true,
          .prepareRename = at("textDocument/rename/prepareSupport") == true,
          .diagnosticTags = lists("textDocument/publishDiagnostics/tagSupport/valueSet", 1),
          .relatedInformation = at("textDocument/publishDiagnostics/relatedInformation") == true,
          .watchesFiles = at("workspace/didChangeWatchedFiles/dynamicRegistration") == true,
          .refreshesHints = at("workspace/inlayHint/refreshSupport") == true,
          .refreshesLenses = at("workspace/codeLens/refreshSupport") == true};
}

Json serverCapabilities(const ClientCapabilities& client) {
  constexpr int kIncremental = 2;
  Json capabilities{
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
      {"completionProvider", {{"triggerCharacters", Json::array({"[", "@"})}}},
      {"signatureHelpProvider", {{"triggerCharacters", Json::array({"["})}}},
      {"codeActionProvider", client.codeActionLiterals
                                 ? Json{{"codeActionKinds", Json::array({"quickfix", "source.fixAll"})}}
                                 : Json(client.appliesEdits)},
      {"renameProvider", client.prepareRename ? Json{{"prepareProvider", true}} : Json(true)},
      {"semanticTokensProvider", {{"legend", semanticLegend()}, {"full", true}}},
      {"codeLensProvider", {{"resolveProvider", false}}},
  };
  for (const char* name :
       {"hoverProvider", "definitionProvider", "referencesProvider", "documentHighlightProvider",
        "documentSymbolProvider", "foldingRangeProvider", "documentFormattingProvider", "inlayHintProvider"})
    capabilities[name] = true;
  if (!client.codeActionLiterals && client.appliesEdits)
    capabilities["executeCommandProvider"] = {{"commands", Json::array({kApplyEditCommand})}};
  return capabilities;
}

class Server {
 public:
  Server(std::FILE* input, std::FILE* output) : transport_(input, output), live_(transport_) {}

  bool run() {
    while (!exiting_) {
      try {
        const std::optional<Json> message = transport_.receive();
        if (!message) break;
        dispatch(*message);
      } catch (const ResponseError& error) {
        transport_.fail(nullptr, error);
      }
    }
    return phase_ == Phase::ShutDown;
  }

 private:
  enum class Phase : uint8_t { New, Running, ShutDown };

  void dispatch(const Json& message) {
    if (!message.is_object()) throw ResponseError(InvalidRequest, "a message must be an object");
    if (!message.contains("method") && (message.contains("result") || message.contains("error"))) return;
    const Json id = message.value("id", Json());
    if (message.contains("id") && !id.is_number_integer() && !id.is_string())
      throw ResponseError(InvalidRequest, "an id must be an integer or a string");
    if (!message.contains("method") || !message["method"].is_string())
      return transport_.fail(id, {InvalidRequest, "a message needs a method"});

    static const Json none = Json::object();
    const std::string method = message["method"];
    const Json& params =
        message.contains("params") && !message["params"].is_null() ? message["params"] : none;
    try {
      if (id.is_null()) {
        handleNotification(method, params);
      } else {
        handleRequest(id, method, params);
      }
    } catch (const ResponseError& error) {
      refuse(id, method, error);
    } catch (const Json::exception& error) {
      refuse(id, method, {InvalidParams, error.what()});
    } catch (const std::exception& error) {
      refuse(id, method, {InternalError, error.what()});
    }
  }

  /// A notification has no answer, so its failure goes to the client's log.
  void refuse(const Json& id, const std::string& method, const ResponseError& error) {
    if (!id.is_null()) return transport_.fail(id, error);
    transport_.notify("window/logMessage",
                      {{"type", 1}, {"message", fmt::format("{}: {}", method, error.what())}});
  }

  void handleRequest(const Json& id, const std::string& method, const Json& params) {
    if (phase_ == Phase::ShutDown) throw ResponseError(InvalidRequest, "the server has shut down");
    if (method == "initialize") return transport_.respond(id, initialize(params));
    if (phase_ == Phase::New)
      throw ResponseError(ServerNotInitialized, "the first request must be `initialize`");
    if (method == "shutdown") {
      phase_ = Phase::ShutDown;
      live_.cancelAll();
      return transport_.respond(id, nullptr);
    }
    if (method == "workspace/executeCommand") return transport_.respond(id, executeCommand(params));

    const auto feature = features().find(method);
    const bool isHints = method == "textDocument/inlayHint";
    if (feature == features().end() && !isHints && method != "textDocument/codeLens")
      throw ResponseError(MethodNotFound, "there is no method " + method);
    const Workspace::Document& document = workspace_[uriIn(params)];
    if (document.world)
      return transport_.respond(id, answerForWorld(method, *document.world, client_, params));
    const std::shared_ptr<const Analysis>& analysis = document.analysis;
    if (feature != features().end())
      return transport_.respond(id, feature->second({workspace_, client_, *analysis, params}));
    live_.ask(id, isHints ? LiveResults::Kind::Hints : LiveResults::Kind::Lenses, analysis,
              isHints ? analysis->positions.spanOf(params.at("range")) : Span{});
  }

  Json initialize(const Json& params) {
    if (phase_ != Phase::New) throw ResponseError(InvalidRequest, "the server is initialized already");
    client_ = readClientCapabilities(params);
    Json folders = params.value("workspaceFolders", Json());
    if (!folders.is_array()) folders = Json::array({{{"uri", params.value("rootUri", Json())}}});
    for (const Json& folder : folders)
      if (const Json& uri = folder.at("uri"); uri.is_string())
        if (const std::optional<Path> path = pathOfUri(uri.get<std::string>())) workspace_.addFolder(*path);
    phase_ = Phase::Running;
    return {{"capabilities", serverCapabilities(client_)},
            {"serverInfo", {{"name", "neurula"}, {"version", NEURULA_VERSION}}}};
  }

  Json executeCommand(const Json& params) {
    if (params.at("command") != kApplyEditCommand || !client_.appliesEdits)
      throw ResponseError(InvalidParams, "there is no such command");
    const Json& request = params.at("arguments").at(0);
    transport_.request("workspace/applyEdit", {{"label", request.at("label")}, {"edit", request.at("edit")}});
    return nullptr;
  }

  static std::string uriIn(const Json& params) { return params.at("textDocument").at("uri"); }

  void handleNotification(const std::string& method, const Json& params) {
    exiting_ = method == "exit";
    if (phase_ != Phase::Running) return;
    if (method == "initialized") {
      watchFiles();
    } else if (method == "$/cancelRequest") {
      live_.cancel(params.at("id"));
    } else if (method == "textDocument/didOpen") {
      workspace_.open(uriIn(params), params["textDocument"].at("text"),
                      params["textDocument"].value("version", Json()));
      workspace_.forgetWorlds();
      publish(workspace_.analyse(workspace_[uriIn(params)].identity));
    } else if (method == "textDocument/didChange") {
      workspace_.change(uriIn(params), params.at("contentChanges"),
                        params["textDocument"].value("version", Json()));
      publish(workspace_.analyse(workspace_[uriIn(params)].identity));
    } else if (method == "textDocument/didClose") {
      live_.forget(uriIn(params));
      publish(workspace_.analyse(workspace_.close(uriIn(params))));
      transport_.notify("textDocument/publishDiagnostics",
                        {{"uri", uriIn(params)}, {"diagnostics", Json::array()}});
    } else if (method == "textDocument/didSave" || method == "workspace/didChangeWatchedFiles") {
      workspace_.forgetWorlds();
      publish(workspace_.analyse(std::nullopt));
      if (client_.refreshesHints) transport_.request("workspace/inlayHint/refresh");
      if (client_.refreshesLenses) transport_.request("workspace/codeLens/refresh");
    }
  }

  void watchFiles() {
    if (!client_.watchesFiles) return;
    const Json options{{"watchers", Json::array({{{"globPattern", "**/*.{genome,toml,csv}"}}})}};
    const Json registration{
        {"id", "files"}, {"method", "workspace/didChangeWatchedFiles"}, {"registerOptions", options}};
    transport_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  void publish(const std::vector<std::string>& uris) {
    for (const std::string& uri : uris) {
      live_.forget(uri);
      const Workspace::Document& document = workspace_[uri];
      Json params{{"uri", uri}};
      params["diagnostics"] = document.world ? worldDiagnostics(*document.world)
                                             : diagnostics({workspace_, client_, *document.analysis, params});
      if (document.version.is_number_integer()) params["version"] = document.version;
      transport_.notify("textDocument/publishDiagnostics", std::move(params));
    }
  }

  Transport transport_;
  Workspace workspace_;
  LiveResults live_;
  ClientCapabilities client_;
  Phase phase_ = Phase::New;
  bool exiting_ = false;
};

}  // namespace

bool serve(std::FILE* input, std::FILE* output) { return Server(input, output).run(); }

}  // namespace neurula::lsp
