# Gives the target Neurula::neurula. Its headers need those of fmt, oneTBB and Random123.
include(CMakeFindDependencyMacro)
find_dependency(fmt)
find_dependency(TBB)
include(${CMAKE_CURRENT_LIST_DIR}/NeurulaTargets.cmake)
