# Adds the static library neurula_NAME.
#   FOLDER   the folder whose headers it owns, from the project's root; the current one by default
#   USES     the project's libraries that it builds on. Including a header of any other fails the build.
#   PUBLIC, PRIVATE   outside libraries
function(neurula_library name)
  cmake_parse_arguments(arg "" "FOLDER" "SOURCES;USES;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FOLDER)
    file(RELATIVE_PATH arg_FOLDER ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR})
  endif()

  set(target neurula_${name})
  list(TRANSFORM arg_USES PREPEND neurula_)
  add_library(${target} STATIC ${arg_SOURCES})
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
