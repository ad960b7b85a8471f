add_executable(search_overhead search_overhead.cpp)
target_link_libraries(search_overhead PRIVATE neurula_toolchain)

add_executable(embryo_speed embryo_speed.cpp ${PROJECT_SOURCE_DIR}/tests/support/plain_learner.cpp)
target_link_libraries(embryo_speed PRIVATE neurula_toolchain)

add_executable(queue_cost queue_cost.cpp)
target_link_libraries(queue_cost PRIVATE neurula_toolchain)

add_executable(control_steps control_steps.cpp)
target_link_libraries(control_steps PRIVATE neurula_runtime)
