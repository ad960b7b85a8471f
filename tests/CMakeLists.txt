find_package(GTest REQUIRED)
# The first python3 on the path may not be the system's, which has pytest.
find_program(NEURULA_PYTHON python3 HINTS /usr/bin REQUIRED)

add_executable(neurula_tests
  compiler/diagnostics_test.cpp compiler/formatter_test.cpp compiler/genome_test.cpp compiler/lint_test.cpp
  compiler/optimise_test.cpp
  runtime/agreement_test.cpp runtime/anatomy_test.cpp runtime/claim_test.cpp
  runtime/embryo_test.cpp runtime/gpu_test.cpp runtime/paper_test.cpp runtime/schedule_test.cpp runtime/tasks_test.cpp
  runtime/world_test.cpp evolve/variation_test.cpp
  support/emulated_device.cpp support/helpers.cpp support/plain_learner.cpp support/plain_organism.cpp
  support/random_genomes.cpp)
target_link_libraries(neurula_tests PRIVATE neurula_toolchain GTest::gmock GTest::gtest_main)
target_compile_definitions(neurula_tests PRIVATE NEURULA_ROOT="${PROJECT_SOURCE_DIR}")
target_compile_options(neurula_tests PRIVATE $<$<CONFIG:Release>:-O1>)
include(GoogleTest)
gtest_discover_tests(neurula_tests DISCOVERY_MODE PRE_TEST)

add_test(NAME standard_library COMMAND neurula test ${PROJECT_SOURCE_DIR}/stdlib-genomes)

file(GLOB cli_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(path IN LISTS cli_tests)
  get_filename_component(name ${path} NAME_WE)
  add_test(NAME cli.${name} COMMAND ${NEURULA_PYTHON} -B -m pytest -q -p no:cacheprovider ${path})
  set_tests_properties(cli.${name} PROPERTIES ENVIRONMENT
    "NEURULA=$<TARGET_FILE:neurula>;NEURULA_HAS_JIT=$<BOOL:${NEURULA_JIT}>;NEURULA_SANITIZE=${NEURULA_SANITIZE}")
endforeach()
