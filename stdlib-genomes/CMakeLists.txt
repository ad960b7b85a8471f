# `use` looks for the library here, in the build tree as in an installation.
get_filename_component(parent ${PROJECT_BINARY_DIR}/${NEURULA_STDLIB_DIR} DIRECTORY)
file(MAKE_DIRECTORY ${parent})
file(CREATE_LINK ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_BINARY_DIR}/${NEURULA_STDLIB_DIR} SYMBOLIC)

install(DIRECTORY ./ DESTINATION ${NEURULA_STDLIB_DIR} PATTERN CMakeLists.txt EXCLUDE)
