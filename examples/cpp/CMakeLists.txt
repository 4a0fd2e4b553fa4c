cmake_minimum_required(VERSION 3.31)
project(SumOfTape LANGUAGES CXX)

find_package(Tandem REQUIRED)
add_executable(sum_of_tape sum_of_tape.cpp)
target_link_libraries(sum_of_tape PRIVATE Tandem::tandem)
