# A project of its own, which builds against an installed libdrover.
cmake_minimum_required(VERSION 3.22)
project(dog C)

find_package(drover 0.1 REQUIRED)

add_executable(dog dog.c)
target_link_libraries(dog PRIVATE drover::drover m)

add_executable(dog-static dog.c)
target_link_libraries(dog-static PRIVATE drover::static m)
