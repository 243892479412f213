cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)

find_package(weft REQUIRED COMPONENTS weft space)
add_executable(first ../consumer/first.cpp)
target_link_libraries(first PRIVATE weft::weft)
