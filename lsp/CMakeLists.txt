neurula_library(lsp
  USES toolchain
  PRIVATE nlohmann_json::nlohmann_json)
