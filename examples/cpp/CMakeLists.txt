cmake_minimum_required(VERSION 3.25)
project(Example LANGUAGES CXX)

find_package(Neurula 0.2 REQUIRED)
add_executable(example main.cpp)
target_link_libraries(example PRIVATE Neurula::neurula)
