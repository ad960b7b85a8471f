# Adds the static library neurula_NAME, from every .cpp file under its folder.
#   FOLDER   that folder, from the project's root; the current one by default
#   SOURCES  in place of those files
#   EXCLUDE  a pattern for those of them that it leaves out
#   USES     the project's libraries that it builds on. Including a header of any other fails the build.
#   PUBLIC, PRIVATE   outside libraries
function(neurula_library name)
  cmake_parse_arguments(arg "" "FOLDER;EXCLUDE" "SOURCES;USES;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FOLDER)
    file(RELATIVE_PATH arg_FOLDER ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  endif()
  if(NOT arg_SOURCES)
    file(GLOB_RECURSE arg_SOURCES CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${arg_FOLDER}/*.cpp)
  endif()
  if(arg_EXCLUDE)
    list(FILTER arg_SOURCES EXCLUDE REGEX ${arg_EXCLUDE})
  endif()

  set(target neurula_${name})
  list(TRANSFORM arg_USES PREPEND neurula_)
  add_library(${target} STATIC ${arg_SOURCES})
  neurula_unite(${target})
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${target} PUBLIC ${arg_USES} ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})

  set(visible ${arg_FOLDER})
  foreach(used IN LISTS arg_USES)
    get_target_property(folders ${used} NEURULA_VISIBLE_FOLDERS)
    list(APPEND visible ${folders})
  endforeach()
  list(REMOVE_DUPLICATES visible)
  set_target_properties(${target} PROPERTIES NEURULA_VISIBLE_FOLDERS "${visible}")

  list(JOIN visible "|" pattern)
  add_custom_command(TARGET ${target} PRE_LINK VERBATIM
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${PROJECT_SOURCE_DIR}/${arg_FOLDER} "-DVISIBLE=(${pattern})"
            -P ${PROJECT_SOURCE_DIR}/cmake/CheckIncludes.cmake)
endfunction()

# Adds a target that fails where the headers, the folders or the Python modules under these folders form a cycle.
function(neurula_forbid_cycles)
  set(files)
  foreach(folder IN LISTS ARGN)
    file(GLOB_RECURSE found CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
         ${folder}/*.cpp ${folder}/*.cu ${folder}/*.hpp ${folder}/*.py)
    list(APPEND files ${found})
  endforeach()
  set(stamp ${PROJECT_BINARY_DIR}/no-cycles.stamp)
  add_custom_command(OUTPUT ${stamp} VERBATIM
    COMMAND ${CMAKE_COMMAND} "-DFILES=${files}" -P cmake/CheckCycles.cmake
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS ${files} cmake/CheckCycles.cmake
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Looking for cycles of includes and imports")
  add_custom_target(no_cycles ALL DEPENDS ${stamp})
endfunction()
