neurula_library(flags FOLDER cli/flags SOURCES flags/flags.cpp USES report PRIVATE CLI11::CLI11)

# The `main` that `neurula build` links into a standalone simulator.
neurula_library(simulator FOLDER cli/simulator SOURCES simulator/main.cpp USES flags standalone)

neurula_library(commands FOLDER cli/commands
  SOURCES commands/build.cpp commands/check.cpp commands/common.cpp commands/evolve.cpp commands/explain.cpp
          commands/fmt.cpp commands/lsp.cpp commands/run.cpp commands/score.cpp commands/test.cpp
  USES flags lsp
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(neurula main.cpp)
target_link_libraries(neurula PRIVATE neurula_commands)
# At a fixed address, LLVM's tables need no relocating at each start.
target_link_options(neurula PRIVATE -no-pie)
add_dependencies(neurula neurula_simulator)

install(TARGETS neurula)
install(TARGETS neurula_simulator neurula_flags neurula_report neurula_standalone neurula_runtime neurula_ir
                neurula_support
        DESTINATION ${NEURULA_ARCHIVE_DIR})
