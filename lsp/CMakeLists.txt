neurula_library(lsp
  SOURCES analysis.cpp completion.cpp diagnostics.cpp hover.cpp live_results.cpp navigation.cpp positions.cpp
          rename.cpp server.cpp structure.cpp transport.cpp workspace.cpp
  USES toolchain
  PRIVATE nlohmann_json::nlohmann_json)
