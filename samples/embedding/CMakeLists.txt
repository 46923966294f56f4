cmake_minimum_required(VERSION 3.25)
project(embedding LANGUAGES CXX)

find_package(etho 0.1 REQUIRED)

add_executable(embedding main.cpp)
target_link_libraries(embedding PRIVATE etho::etho)
target_compile_definitions(embedding PRIVATE GRAPHS="${PROJECT_SOURCE_DIR}")
