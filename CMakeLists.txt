cmake_minimum_required(VERSION 3.25)
project(Neurula VERSION 0.1.0 LANGUAGES C CXX)

option(NEURULA_JIT "Build the JIT and `neurula build`, which need LLVM" ON)
option(NEURULA_TESTS "Build the tests" ON)
set(NEURULA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(GNUInstallDirs)
include(cmake/Options.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Library.cmake)
include(cmake/Embed.cmake)

# A folder may use only those above it.
add_subdirectory(support)
add_subdirectory(grammar)
add_subdirectory(compiler)
add_subdirectory(runtime)
add_subdirectory(stdlib-genomes)
add_subdirectory(report)
add_subdirectory(standalone)
add_subdirectory(toolchain)
add_subdirectory(cli)

if(NEURULA_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
