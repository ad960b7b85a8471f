cmake_minimum_required(VERSION 3.25)
project(Neurula VERSION 0.2.0 DESCRIPTION "Toolchain for genomes that grow neural networks" LANGUAGES C CXX)

option(NEURULA_JIT "Build the JIT and `neurula build`, which need LLVM" ON)
option(NEURULA_PYTHON "Build the Python package" ON)
option(NEURULA_TESTS "Build the tests" ON)
option(NEURULA_FUZZ "Build the fuzzer, which needs Clang" OFF)
set(NEURULA_SANITIZE "" CACHE STRING "Sanitizers to build with, such as address,undefined")

include(cmake/Options.cmake)
include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Unity.cmake)
include(cmake/Library.cmake)
include(cmake/Embed.cmake)

# All that `cmake --install` needs.
add_custom_target(installable)

# A folder may use only those above it.
add_subdirectory(support)
add_subdirectory(grammar)
add_subdirectory(compiler)
add_subdirectory(runtime)
add_subdirectory(stdlib-genomes)
add_subdirectory(evolve)
add_subdirectory(report)
add_subdirectory(standalone)
add_subdirectory(toolchain)
add_subdirectory(lsp)
add_subdirectory(cli)
add_subdirectory(packaging)
if(NEURULA_PYTHON)
  add_subdirectory(python)
endif()

neurula_forbid_cycles(support compiler runtime evolve report standalone toolchain lsp cli python tests)

if(NEURULA_TESTS)
  enable_testing()
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
