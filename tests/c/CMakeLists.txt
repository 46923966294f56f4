# The C API, as a C99 program sees it.
function(etho_add_c_test name)
  add_executable(etho-c-${name} ${ARGN})
  set_target_properties(etho-c-${name} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF
                                                  COMPILE_WARNING_AS_ERROR ${ETHO_WARNINGS_AS_ERRORS})
  target_compile_options(etho-c-${name} PRIVATE -Wall -Wextra -pedantic)
  target_link_libraries(etho-c-${name} PRIVATE etho::c Threads::Threads)
  add_test(NAME c/${name} COMMAND etho-c-${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(c/${name} PROPERTIES TIMEOUT 120)
endfunction()

etho_add_c_test(api api_test.c game.c)
etho_add_c_test(controls controls_test.c game.c)
etho_add_c_test(saves saves_test.c game.c)
etho_add_c_test(types types_test.c game.c)

# The manual's examples must print what the manual says.
set(page ${PROJECT_SOURCE_DIR}/docs/c-api.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${page})
file(READ ${page} text)
foreach(name manual manual-saves)
  string(REGEX MATCH "```c\n([^`]*)```[^`]*```text\n([^`]*)```(.*)" example "${text}")
  set(code "${CMAKE_MATCH_1}")
  set(output "${CMAKE_MATCH_2}")
  set(text "${CMAKE_MATCH_3}")
  file(CONFIGURE OUTPUT ${name}.c CONTENT "@code@" @ONLY)
  etho_add_c_test(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}.c)
  string(REGEX REPLACE "[][().*+?]" "\\\\\\0" output "${output}")
  set_tests_properties(c/${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${output}$")
endforeach()

add_test(NAME c/exports
         COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:etho-c>
                 -DHEADER=${PROJECT_SOURCE_DIR}/bindings/c/etho.h -P ${CMAKE_CURRENT_SOURCE_DIR}/exports.cmake)

# A sanitized library cannot be loaded into a program that is not.
find_program(ETHO_LOVE love)
if(ETHO_LOVE AND NOT ETHO_SANITIZE)
  foreach(game samples/love tests/c/love)
    add_test(NAME ${game} COMMAND ${ETHO_LOVE} ${PROJECT_SOURCE_DIR}/${game} --headless)
    set_tests_properties(${game} PROPERTIES TIMEOUT 60 ENVIRONMENT
                         "ETHO_LIBRARY=$<TARGET_FILE:etho-c>;XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}")
  endforeach()
else()
  message(STATUS "Leaving out the tests that need LÖVE and a build without sanitizers")
endif()
