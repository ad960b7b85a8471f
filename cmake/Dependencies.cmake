# A conda environment on the search path may have its own copies of these, which would be missing at run time.
foreach(package fmt CLI11 nlohmann_json TBB)
  find_package(${package} REQUIRED NO_SYSTEM_ENVIRONMENT_PATH)
endforeach()
find_package(ZLIB REQUIRED)
find_program(ANTLR_TOOL antlr4 REQUIRED)

# Makes the target external::NAME from a header and, unless it is used from headers alone, a library.
function(neurula_find name)
  cmake_parse_arguments(arg "" "HEADER;LIBRARY;SUFFIX" "DEFINES" ${ARGN})
  find_path(${name}_INCLUDE_DIR ${arg_HEADER} PATH_SUFFIXES ${arg_SUFFIX} REQUIRED)
  add_library(external::${name} INTERFACE IMPORTED)
  target_include_directories(external::${name} INTERFACE ${${name}_INCLUDE_DIR})
  target_compile_definitions(external::${name} INTERFACE ${arg_DEFINES})
  if(arg_LIBRARY)
    find_library(${name}_LIBRARY ${arg_LIBRARY} REQUIRED)
    target_link_libraries(external::${name} INTERFACE ${${name}_LIBRARY})
  endif()
endfunction()

# Start-up time decides how these are linked. Loading ANTLR's shared library takes 2 ms, and Highway's,
# which calibrates a timer, takes 5 ms.
neurula_find(antlr HEADER antlr4-runtime.h SUFFIX antlr4-runtime LIBRARY libantlr4-runtime.a)
neurula_find(shared_antlr HEADER antlr4-runtime.h SUFFIX antlr4-runtime LIBRARY antlr4-runtime)
neurula_find(highway HEADER hwy/highway.h DEFINES HWY_IS_DEBUG_BUILD=0)
neurula_find(toml HEADER toml++/toml.h DEFINES TOML_HEADER_ONLY=0)
neurula_find(xxhash HEADER xxhash.h DEFINES XXH_INLINE_ALL)
# Its SSE generators are not used, and their headers would take a quarter of the time of compiling a file.
neurula_find(random123 HEADER Random123/philox.h DEFINES R123_USE_SSE=0)
# `neurula build` links this archive too.
neurula_find(utf8proc HEADER utf8proc.h LIBRARY libutf8proc.a)
neurula_find(cereal HEADER cereal/cereal.hpp DEFINES CEREAL_THREAD_SAFE=1)
neurula_find(sqlitecpp HEADER SQLiteCpp/SQLiteCpp.h LIBRARY SQLiteCpp)
neurula_find(sqlite HEADER sqlite3.h LIBRARY sqlite3)
neurula_find(hiredis HEADER hiredis/hiredis.h LIBRARY hiredis)

if(NEURULA_PYTHON OR NEURULA_TESTS)
  # The first python3 on the path may not be the system's, which has NumPy and pytest.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
endif()
if(NEURULA_PYTHON)
  find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
  neurula_find(pybind11 HEADER pybind11/pybind11.h)
endif()

if(NEURULA_JIT)
  find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19)
  llvm_map_components_to_libnames(llvm_libraries orcjit native)
  add_library(external::llvm INTERFACE IMPORTED)
  target_include_directories(external::llvm INTERFACE ${LLVM_INCLUDE_DIRS})
  target_link_libraries(external::llvm INTERFACE ${llvm_libraries})
endif()
