find_package(GTest REQUIRED)

file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp fuzz/*.cpp)
list(FILTER support_sources EXCLUDE REGEX "(/main|_test).cpp$")
add_library(test_support STATIC ${support_sources})
neurula_unite(test_support)
target_link_libraries(test_support PUBLIC neurula_lsp GTest::gmock)
target_compile_definitions(test_support PRIVATE NEURULA_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(test_support PUBLIC $<$<CONFIG:Release>:-O1>)

if(NEURULA_FUZZ)
  add_executable(neurula_fuzz fuzz/main.cpp)
  target_link_libraries(neurula_fuzz PRIVATE test_support)
  target_link_options(neurula_fuzz PRIVATE -fsanitize=fuzzer)
endif()

file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS *_test.cpp)
add_executable(neurula_tests ${test_sources})
neurula_unite(neurula_tests)
target_link_libraries(neurula_tests PRIVATE test_support GTest::gtest_main)

# A release build has no assertions. These tests get their own copy of the simulators with them on, which the linker
# takes in place of the libraries' own.
if(CMAKE_BUILD_TYPE STREQUAL Release)
  file(GLOB_RECURSE checked_sources CONFIGURE_DEPENDS
       ../compiler/ir/*.cpp ../runtime/adult/*.cpp ../runtime/lattice/*.cpp ../runtime/lattice_life/*.cpp)
  add_library(checked_simulators OBJECT ${checked_sources})
  neurula_unite(checked_simulators)
  target_link_libraries(checked_simulators PRIVATE neurula_runtime external::highway external::xxhash)
  target_compile_definitions(checked_simulators PUBLIC NEURULA_ASSERTIONS)
  set_target_properties(checked_simulators PROPERTIES EXPORT_COMPILE_COMMANDS OFF)  # The linters have them already.
  target_link_libraries(neurula_tests PRIVATE checked_simulators)
  target_compile_definitions(test_support PRIVATE NEURULA_ASSERTIONS)
endif()
include(GoogleTest)
gtest_discover_tests(neurula_tests DISCOVERY_MODE PRE_TEST)

add_test(NAME standard_library COMMAND neurula test ${PROJECT_SOURCE_DIR}/stdlib-genomes)

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(path IN LISTS cli_tests)
  get_filename_component(name ${path} NAME_WE)
  file(STRINGS ${path} imports_package REGEX "^import neurula")
  if((imports_package OR name MATCHES "python|install") AND NOT NEURULA_PYTHON)
    continue()
  endif()
  add_test(NAME cli.${name} COMMAND ${Python_EXECUTABLE} -B -m pytest -q -p no:cacheprovider ${path})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT
    "NEURULA=$<TARGET_FILE:neurula>;NEURULA_HAS_JIT=$<BOOL:${NEURULA_JIT}>;NEURULA_SANITIZE=${NEURULA_SANITIZE};PYTHONPATH=${NEURULA_PYTHON_PATH}")
endforeach()

# Never built here, but so the linters know how it would be.
add_executable(example EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/examples/cpp/main.cpp)
target_include_directories(example PRIVATE ${PROJECT_SOURCE_DIR}/toolchain)
target_link_libraries(example PRIVATE neurula_toolchain)
