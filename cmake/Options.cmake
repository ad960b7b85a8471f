if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
endif()

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an installation, so the executable finds its files in the same way in both.
set(NEURULA_ARCHIVE_DIR lib/neurula)
set(NEURULA_STDLIB_DIR share/neurula/stdlib-genomes)
set(NEURULA_PYTHON_PATH ${PROJECT_BINARY_DIR}/lib/python3/dist-packages)
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set(CMAKE_ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${NEURULA_ARCHIVE_DIR})

# Adds options for the host's compiler, and so not for CUDA's.
function(neurula_host_options)
  add_compile_options("$<$<COMPILE_LANGUAGE:C,CXX>:${ARGN}>")
endfunction()

# A fused multiply-add rounds once where the model rounds twice.
neurula_host_options(-ffp-contract=off)
# The archives also make up the shared library, and nothing is meant to replace their functions there.
neurula_host_options(-fno-semantic-interposition)
neurula_host_options(-Wall -Wextra -Wshadow -Wno-missing-field-initializers -Wno-psabi)
neurula_host_options(-ffunction-sections -fdata-sections -ffile-prefix-map=${PROJECT_SOURCE_DIR}/=)
add_link_options(-Wl,--gc-sections,--as-needed)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  # g++ 12 gives these falsely, on joined strings and on optional vectors.
  neurula_host_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

if(NEURULA_SANITIZE)
  neurula_host_options(-fsanitize=${NEURULA_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_compile_definitions(_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${NEURULA_SANITIZE})
endif()

if(NEURULA_FUZZ)
  neurula_host_options(-fsanitize=fuzzer-no-link)
endif()

include(CheckLinkerFlag)
check_linker_flag(CXX -fuse-ld=mold NEURULA_HAS_MOLD)
if(NEURULA_HAS_MOLD)
  add_link_options(-fuse-ld=mold)
endif()
