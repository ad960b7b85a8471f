set(generated_root ${PROJECT_BINARY_DIR}/generated)
set(generated ${generated_root}/grammar)
add_custom_command(
  OUTPUT ${generated}/Genome.cpp ${generated}/Genome.h
  COMMAND ${ANTLR_TOOL} -Dlanguage=Cpp -package grammar -no-listener -Werror -o ${generated} Genome.g4
  DEPENDS Genome.g4
  WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  VERBATIM)

neurula_library(grammar SOURCES ${generated}/Genome.cpp PRIVATE external::antlr)
target_include_directories(neurula_grammar SYSTEM PUBLIC ${generated_root})
target_compile_options(neurula_grammar PRIVATE -w)
