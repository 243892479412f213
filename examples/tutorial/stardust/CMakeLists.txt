cmake_minimum_required(VERSION 3.22)
project(stardust CXX)
find_package(weft 1.0 REQUIRED)

add_executable(step1 step1.cpp)
target_link_libraries(step1 PRIVATE weft::weft)

add_executable(step2 step2.cpp)
target_link_libraries(step2 PRIVATE weft::weft)

find_package(weft 1.0 REQUIRED COMPONENTS media)
add_executable(step3 step3.cpp)
target_link_libraries(step3 PRIVATE weft::media imgui::imgui)

add_executable(step4 step4.cpp)
target_link_libraries(step4 PRIVATE weft::media imgui::imgui)

find_package(weft 1.0 REQUIRED COMPONENTS save)
add_executable(step5 step5.cpp)
target_link_libraries(step5 PRIVATE weft::media weft::save imgui::imgui)
