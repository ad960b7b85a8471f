# Gives the target Neurula::neurula. Its headers need those of fmt, oneTBB and Random123.
include(CMakeFindDependencyMacro)
# A conda environment on the search path may have other versions than those that Neurula was built with.
find_dependency(fmt NO_SYSTEM_ENVIRONMENT_PATH)
find_dependency(TBB NO_SYSTEM_ENVIRONMENT_PATH)
include(${CMAKE_CURRENT_LIST_DIR}/NeurulaTargets.cmake)
