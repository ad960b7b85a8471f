neurula_library(toolchain
  USES check evolve gpu jit report
  PUBLIC TBB::tbb
  PRIVATE nlohmann_json::nlohmann_json external::xxhash)
target_compile_definitions(neurula_toolchain PRIVATE
  NEURULA_ARCHIVE_DIR="${NEURULA_ARCHIVE_DIR}"
  NEURULA_STDLIB_DIR="${NEURULA_STDLIB_DIR}"
  NEURULA_SANITIZE="${NEURULA_SANITIZE}")
neurula_embed(neurula_toolchain ${PROJECT_SOURCE_DIR}/standalone/abi.h)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/codegen/templates/library.h.in)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/codegen/templates/library.cpp.in)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/codegen/templates/network.c.in)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/codegen/templates/predictor.c.in)
