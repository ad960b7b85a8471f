neurula_library(toolchain
  SOURCES build.cpp census.cpp engines.cpp evolve.cpp explain.cpp genome_text.cpp installation.cpp loader.cpp run.cpp
          population.cpp run_settings.cpp saved_life.cpp score.cpp search_page.cpp stepped_life.cpp subprocess.cpp
          test.cpp watch.cpp worker.cpp
          lattice_run.cpp embryo/embryo_run.cpp embryo/run.cpp embryo/score.cpp
  USES check evolve gpu jit report
  PUBLIC TBB::tbb
  PRIVATE nlohmann_json::nlohmann_json)
target_compile_definitions(neurula_toolchain PRIVATE
  NEURULA_ARCHIVE_DIR="${NEURULA_ARCHIVE_DIR}"
  NEURULA_STDLIB_DIR="${NEURULA_STDLIB_DIR}"
  NEURULA_SANITIZE="${NEURULA_SANITIZE}")
neurula_embed(neurula_toolchain ${PROJECT_SOURCE_DIR}/standalone/abi.h)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/templates/library.h.in)
neurula_embed(neurula_toolchain ${CMAKE_CURRENT_SOURCE_DIR}/templates/library.cpp.in)
