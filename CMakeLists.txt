cmake_minimum_required(VERSION 3.25)
project(etho VERSION 0.1.0 DESCRIPTION "A visual-scripting runtime for games" LANGUAGES CXX)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(ETHO_WARNINGS_AS_ERRORS "Fail on a warning in Etho's own source" OFF)
option(ETHO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
endif()
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

include(GNUInstallDirs)
include(tools/cmake/dependencies.cmake)
include(tools/cmake/flags.cmake)

etho_require(nlohmann_json spdlog)
etho_require_headers(utf8cpp utf8.h nemtrif/utfcpp v3.2.3 source)

file(GLOB sources CONFIGURE_DEPENDS schema/*.cpp runtime/*/*.cpp nodes/*.cpp)
add_library(etho STATIC ${sources})
add_library(etho::etho ALIAS etho)
target_include_directories(etho PUBLIC ${PROJECT_SOURCE_DIR})
target_compile_features(etho PUBLIC cxx_std_20)
# spdlog and fmt are built in, because loading them as shared libraries would slow every start.
target_link_libraries(etho PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog_header_only utf8cpp)
target_compile_definitions(etho PRIVATE FMT_HEADER_ONLY)
etho_set_flags(etho)

add_subdirectory(e2e)
add_subdirectory(tools/cli)
if(PROJECT_IS_TOP_LEVEL)
  if(BUILD_TESTING)
    enable_testing()
  endif()
  add_subdirectory(tests)
endif()
