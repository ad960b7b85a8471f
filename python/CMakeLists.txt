file(GLOB bindings CONFIGURE_DEPENDS core/*.cpp)
Python_add_library(_core MODULE WITH_SOABI ${bindings})
neurula_unite(_core)
target_link_libraries(_core PRIVATE neurula_api external::pybind11)
set_target_properties(_core PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${NEURULA_PYTHON_PATH}/neurula
  # The prefix's lib/, from any of the folders below, and from that of `pip install --target`.
  INSTALL_RPATH "$ORIGIN/../../..;$ORIGIN/../../../neurula;$ORIGIN/../lib;$ORIGIN/../lib/neurula")
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)
add_dependencies(installable _core)

file(GLOB modules CONFIGURE_DEPENDS neurula/*.py neurula/*.pyi neurula/py.typed)
file(MAKE_DIRECTORY ${NEURULA_PYTHON_PATH}/neurula)
foreach(module IN LISTS modules)
  get_filename_component(name ${module} NAME)
  file(CREATE_LINK ${module} ${NEURULA_PYTHON_PATH}/neurula/${name} SYMBOLIC)
endforeach()

# Where Debian's python3 looks depends on the prefix, which is known only at installation.
install(CODE "
  if(CMAKE_INSTALL_PREFIX MATCHES \"^/usr/?$\")
    set(packages python3/dist-packages)
  elseif(CMAKE_INSTALL_PREFIX MATCHES \"^/usr/local/?$\")
    set(packages python3.${Python_VERSION_MINOR}/dist-packages)
  else()
    set(packages python3.${Python_VERSION_MINOR}/site-packages)
  endif()")
install(TARGETS _core DESTINATION "lib/\${packages}/neurula")
install(FILES ${modules} DESTINATION "lib/\${packages}/neurula")
