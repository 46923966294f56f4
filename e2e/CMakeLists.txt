# The scenario runner, which the command and hosts' tests share.
etho_require_headers(dtl dtl/dtl.hpp cubicdaiya/dtl v1.20 .)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(etho-scenario STATIC ${sources})
add_library(etho::scenario ALIAS etho-scenario)
target_link_libraries(etho-scenario PUBLIC etho::etho PRIVATE dtl utf8cpp nlohmann_json::nlohmann_json)
etho_set_flags(etho-scenario)

# dtl 1.20 has a mistake in a function that Etho does not call. Clang 19 finds it, unless it parses only what is used.
if(CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
  set_source_files_properties(comparison.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS "-fdelayed-template-parsing;-Wno-delayed-template-parsing-in-cxx20")
endif()
