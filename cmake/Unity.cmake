# With NEURULA_UNITY, each folder of a target is compiled as one file, so that its headers are read once. A whole
# build, and the linters after it, then take about a third of the time, and a small change takes longer.
option(NEURULA_UNITY "Compile each folder as one unit" "$ENV{NEURULA_UNITY}")

function(neurula_unite target)
  get_target_property(sources ${target} SOURCES)
  list(LENGTH sources count)
  if(NOT NEURULA_UNITY OR count EQUAL 1)
    return()
  endif()
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    cmake_path(ABSOLUTE_PATH source NORMALIZE)
    # These stay apart: a file that Highway includes again for each target, and one that holds a library's code.
    file(STRINGS ${source} apart REGEX "^#define (HWY_TARGET_INCLUDE|TOML_IMPLEMENTATION)")
    if(source MATCHES "\\.cpp$" AND NOT apart)
      cmake_path(GET source PARENT_PATH folder)
      cmake_path(RELATIVE_PATH folder BASE_DIRECTORY ${PROJECT_SOURCE_DIR})
      string(MAKE_C_IDENTIFIER ${folder} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()
