file(GLOB bindings CONFIGURE_DEPENDS core/*.cpp)
Python_add_library(_core MODULE WITH_SOABI ${bindings})
neurula_unite(_core)
target_link_libraries(_core PRIVATE neurula_api external::pybind11)
set_target_properties(_core PROPERTIES
  CXX_VISIBILITY_PRESET hidden
  LIBRARY_OUTPUT_DIRECTORY ${NEURULA_PYTHON_PATH}/neurula
  INSTALL_RPATH $ORIGIN/../../..)  # This is the prefix's lib/, from any of the folders below.
# With a RUNPATH in place of an RPATH, the loader would ignore the interpreter's own RPATH. Under conda it would then
# load the system's libstdc++, which is too old for packages that are imported later.
target_link_options(_core PRIVATE -Wl,--disable-new-dtags)
target_compile_options(_core PRIVATE $<$<CONFIG:Release>:-O2>)
add_dependencies(installable _core)
set(NEURULA_PYTHON_ABI ${Python_SOABI} CACHE INTERNAL "Tells the wheel's backend which Python this build is for")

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
