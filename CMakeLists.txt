cmake_minimum_required(VERSION 3.25)
set(parent_version "${CMAKE_PROJECT_VERSION}")
project(etho VERSION 0.1.0 DESCRIPTION "A visual-scripting runtime for games" LANGUAGES CXX)

option(ETHO_BUILD_COMMAND "Build the etho command" ${PROJECT_IS_TOP_LEVEL})
option(ETHO_INSTALL "Build and install all of Etho's libraries" ${PROJECT_IS_TOP_LEVEL})
option(ETHO_WARNINGS_AS_ERRORS "Fail on a warning in Etho's own source" OFF)
option(ETHO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)

if(PROJECT_IS_TOP_LEVEL)
  option(BUILD_TESTING "Build the tests" ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The type of build" FORCE)
  endif()
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
else()
  set(BUILD_TESTING OFF)  # For Etho's folders only: the parent's switch is for the parent's tests.
  if(NOT parent_version)  # project() has just given Etho's version to a parent that has none.
    foreach(part "" _MAJOR _MINOR _PATCH _TWEAK)
      unset(CMAKE_PROJECT_VERSION${part} CACHE)
    endforeach()
  endif()
endif()

include(tools/cmake/dependencies.cmake)
include(tools/cmake/flags.cmake)
include(tools/cmake/headers.cmake)
if(ETHO_INSTALL)
  include(GNUInstallDirs)
endif()
if(BUILD_TESTING)
  enable_language(C)
  enable_testing()
  etho_require(GTest)
  include(GoogleTest)
endif()

find_package(Threads REQUIRED)
etho_require(nlohmann_json spdlog)
etho_require_headers(utf8cpp utf8.h nemtrif/utfcpp v3.2.3 source)
file(GLOB entries CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} runtime/etho.hpp e2e/testing.hpp bindings/c/etho.h) #TEMP
etho_stage_headers(${entries})

file(GLOB sources CONFIGURE_DEPENDS schema/*.cpp runtime/*/*.cpp nodes/*.cpp)
add_library(etho STATIC ${sources})
add_library(etho::etho ALIAS etho)
target_compile_features(etho PUBLIC cxx_std_20)
# spdlog and fmt are built in, because loading them as shared libraries would slow every start.
target_link_libraries(etho PRIVATE nlohmann_json::nlohmann_json spdlog::spdlog_header_only utf8cpp)
target_compile_definitions(etho PRIVATE FMT_HEADER_ONLY)
etho_set_flags(etho)
etho_publish(etho etho Threads::Threads)

# A parent builds these only if it links them.
set(on_demand "")
if(NOT PROJECT_IS_TOP_LEVEL AND NOT ETHO_INSTALL)
  set(on_demand EXCLUDE_FROM_ALL)
endif()
add_subdirectory(e2e ${on_demand})
etho_publish(etho-scenario scenario etho::etho)
file(GLOB c_sources CONFIGURE_DEPENDS bindings/c/*.cpp) #TEMP
if(c_sources) #TEMP
add_subdirectory(bindings ${on_demand})
etho_publish(etho-c c)
endif() #TEMP

foreach(library etho etho-scenario)
  etho_make_embeddable(${library})
  etho_precompile(${library})
endforeach()

if(ETHO_BUILD_COMMAND OR BUILD_TESTING)
  add_subdirectory(tools/cli)
endif()
if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(tests)
endif()
if(BUILD_TESTING)
  add_subdirectory(samples)
endif()
if(ETHO_INSTALL)
  include(tools/cmake/install.cmake)
endif()
