# Fails where a file under FOLDER includes a header of the project's from a folder that VISIBLE does not match.
file(GLOB_RECURSE sources ${FOLDER}/*.cpp ${FOLDER}/*.cu ${FOLDER}/*.hpp)
foreach(source IN LISTS sources)
  file(STRINGS ${source} includes REGEX "^#include \"")
  list(FILTER includes EXCLUDE REGEX "\"${VISIBLE}/")
  if(includes)
    message(SEND_ERROR "${source} reaches outside the libraries that it may use: ${includes}")
  endif()
endforeach()
