# The C++ API as one shared library, which the Python package uses too. The executable does not, and starts faster so.
set(api_parts support grammar ir syntax check jit runtime gpu evolve report toolchain)
list(TRANSFORM api_parts REPLACE "(.+)" "$<TARGET_OBJECTS:neurula_\\1>")
add_library(neurula_api SHARED ${api_parts})
set_target_properties(neurula_api PROPERTIES
  OUTPUT_NAME neurula-${PROJECT_VERSION} EXPORT_NAME neurula LINKER_LANGUAGE CXX)
# ANTLR's archive cannot go into a shared library, so its shared one comes first.
target_link_libraries(neurula_api PRIVATE external::shared_antlr neurula_toolchain PUBLIC fmt::fmt TBB::tbb)
target_link_options(neurula_api PRIVATE -Wl,--exclude-libs=ALL,-Bsymbolic-functions)
target_compile_features(neurula_api PUBLIC cxx_std_20)
target_compile_definitions(neurula_api INTERFACE NEURULA_VERSION="${PROJECT_VERSION}")
target_include_directories(neurula_api INTERFACE
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}> $<INSTALL_INTERFACE:include/neurula>)
add_dependencies(installable neurula_api)

install(TARGETS neurula_api EXPORT NeurulaTargets DESTINATION lib)
install(EXPORT NeurulaTargets NAMESPACE Neurula:: DESTINATION lib/cmake/Neurula)
foreach(folder support compiler runtime evolve report toolchain)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/${folder} DESTINATION include/neurula FILES_MATCHING
          PATTERN *.hpp PATTERN *.def REGEX "/(web|templates|neurula.hpp)$" EXCLUDE)
endforeach()
install(FILES ${PROJECT_SOURCE_DIR}/toolchain/neurula.hpp DESTINATION include/neurula)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(NeurulaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES NeurulaConfig.cmake ${CMAKE_CURRENT_BINARY_DIR}/NeurulaConfigVersion.cmake DESTINATION lib/cmake/Neurula)

include(Notices.cmake)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md ${CMAKE_CURRENT_BINARY_DIR}/copyright
        DESTINATION share/doc/neurula)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs ${PROJECT_SOURCE_DIR}/examples DESTINATION share/doc/neurula
        REGEX "/(draw_pictures.py|__pycache__)$" EXCLUDE)

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_NAME neurula)
set(CPACK_PACKAGE_CONTACT "The Neurula authors")
set(CPACK_PACKAGE_DESCRIPTION "Checks, compiles, lives and evolves genomes in the notation of Astor and Adami.
It has a command line, a language server, a Python package and a C++ API.")
set(CPACK_SET_DESTDIR ON)
set(CPACK_INSTALL_PREFIX /usr)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# `neurula build` calls the compiler, and the C++ API's headers include those of the libraries that are recommended.
set(CPACK_DEBIAN_PACKAGE_DEPENDS g++)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libfmt-dev, libtbb-dev, librandom123-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "redis-server, python3-networkx, cmake")
if(NEURULA_PYTHON)
  math(EXPR next_minor "${Python_VERSION_MINOR} + 1")
  string(APPEND CPACK_DEBIAN_PACKAGE_DEPENDS
         ", python3 (>= 3.${Python_VERSION_MINOR}), python3 (<< 3.${next_minor}), python3-numpy")
endif()
include(CPack)
