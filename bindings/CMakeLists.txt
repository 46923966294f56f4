# The C API, as a shared library that shows only its own symbols.
file(GLOB sources CONFIGURE_DEPENDS c/*.cpp)
add_library(etho-c SHARED ${sources})
add_library(etho::c ALIAS etho-c)
target_link_libraries(etho-c PRIVATE etho::scenario)
target_link_options(etho-c PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map)
set_target_properties(etho-c PROPERTIES OUTPUT_NAME etho LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/c/exports.map
                      VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
etho_set_flags(etho-c)

if(PROJECT_IS_TOP_LEVEL)
  add_subdirectory(${PROJECT_SOURCE_DIR}/tests/bench/hosts bench EXCLUDE_FROM_ALL)
endif()
