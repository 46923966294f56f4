# The program that ./run builds for each platform. The ordinary build checks the same hash.
add_executable(etho-platform-hash coverage.cpp hash.cpp)
target_link_libraries(etho-platform-hash PRIVATE etho::scenario)
etho_set_flags(etho-platform-hash)

if(NOT BUILD_TESTING)
  set_target_properties(etho-platform-hash PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS pinned-hash)
file(STRINGS pinned-hash pinned)
add_test(NAME platforms/hash COMMAND etho-platform-hash . WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(platforms/hash PROPERTIES PASS_REGULAR_EXPRESSION "\nall ${pinned}\n$" TIMEOUT 120)
