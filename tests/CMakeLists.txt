file(GLOB measure_sources CONFIGURE_DEPENDS bench/measure*.cpp)
if(measure_sources)
  add_executable(etho-measure EXCLUDE_FROM_ALL ${measure_sources} ${PROJECT_SOURCE_DIR}/tools/cli/thread_pool.cpp)
  target_compile_definitions(etho-measure PRIVATE ETHO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(etho-measure PRIVATE etho::scenario nlohmann_json::nlohmann_json)
  etho_set_flags(etho-measure)
endif()

if(NOT BUILD_TESTING)
  return()
endif()

# One GoogleTest program from all the sources in a folder. The library does the work, so they are built for a short
# build rather than a short run.
function(etho_add_tests folder optimization)
  set(target etho-${folder}-tests)
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${target} ${sources})
  target_link_libraries(${target} PRIVATE etho::scenario GTest::gmock GTest::gtest_main)
  target_compile_definitions(${target} PRIVATE ETHO_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  etho_set_flags(${target})
  target_compile_options(${target} PRIVATE ${optimization})
  list(LENGTH sources count)
  if(count GREATER 2)
    etho_precompile(${target} <filesystem> <gmock/gmock.h>)
  endif()
  gtest_discover_tests(${target} TEST_PREFIX ${folder}/ DISCOVERY_MODE PRE_TEST NO_PRETTY_VALUES PROPERTIES TIMEOUT 300)
endfunction()

etho_add_tests(unit -O1)

etho_require_headers(valijson valijson/validator.hpp tristanpenman/valijson v1.0 include)
etho_add_tests(command -O0)
add_dependencies(etho-command-tests etho-cli)
target_sources(etho-command-tests PRIVATE ${PROJECT_SOURCE_DIR}/tools/cli/thread_pool.cpp)
target_link_libraries(etho-command-tests PRIVATE nlohmann_json::nlohmann_json valijson)
target_compile_definitions(etho-command-tests PRIVATE ETHO_COMMAND="$<TARGET_FILE:etho-cli>" VALIJSON_USE_EXCEPTIONS=1)

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/c/CMakeLists.txt) #TEMP
add_subdirectory(c)
endif() #TEMP

file(GLOB_RECURSE scenarios CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
     ${PROJECT_SOURCE_DIR}/e2e/*.scenario.json ${PROJECT_SOURCE_DIR}/samples/*.scenario.json)
if(CMAKE_BUILD_TYPE STREQUAL Release AND NOT ETHO_SANITIZE)
  foreach(workload guards mandelbrot moves sieve)
    list(APPEND scenarios tests/bench/${workload}.scenario.json)
  endforeach()
  if(ETHO_INSTALL)
    add_subdirectory(packaging)
  endif()
endif()
foreach(scenario IN LISTS scenarios)
  string(REPLACE .scenario.json "" name ${scenario})
  add_test(NAME ${name} COMMAND etho-cli test ${scenario} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES TIMEOUT 120)
endforeach()
