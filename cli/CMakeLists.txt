neurula_library(flags FOLDER cli/flags USES report PRIVATE CLI11::CLI11)

# The `main` that `neurula build` links into a standalone simulator.
neurula_library(simulator FOLDER cli/simulator USES flags standalone)

neurula_library(commands FOLDER cli/commands
  USES flags lsp
  PRIVATE nlohmann_json::nlohmann_json)

add_executable(neurula main.cpp)
target_link_libraries(neurula PRIVATE neurula_commands)
# At a fixed address, LLVM's tables need no relocating at each start.
target_link_options(neurula PRIVATE -no-pie)
add_dependencies(neurula neurula_simulator)

# Each shell's file of completions, by the folder under share/ where that shell looks.
foreach(entry bash:bash-completion/completions/neurula zsh:zsh/vendor-completions/_neurula
              fish:fish/vendor_completions.d/neurula.fish)
  string(REPLACE ":" ";" entry ${entry})
  list(POP_FRONT entry shell path)
  get_filename_component(folder share/${path} DIRECTORY)
  file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
  add_custom_command(TARGET neurula POST_BUILD COMMAND neurula completions ${shell} > ${PROJECT_BINARY_DIR}/share/${path})
  install(FILES ${PROJECT_BINARY_DIR}/share/${path} DESTINATION ${folder})
endforeach()

add_dependencies(installable neurula)
install(TARGETS neurula DESTINATION bin)
install(TARGETS neurula_simulator neurula_flags neurula_report neurula_standalone neurula_runtime neurula_ir
                neurula_support
        DESTINATION ${NEURULA_ARCHIVE_DIR})
configure_file(${utf8proc_LIBRARY} ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libneurula_utf8proc.a COPYONLY)
install(FILES ${CMAKE_ARCHIVE_OUTPUT_DIRECTORY}/libneurula_utf8proc.a DESTINATION ${NEURULA_ARCHIVE_DIR})
