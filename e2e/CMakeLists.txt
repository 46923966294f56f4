# The scenario runner, which the command and hosts' tests share.
etho_require_headers(dtl dtl/dtl.hpp cubicdaiya/dtl v1.20 .)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(etho-scenario STATIC ${sources})
add_library(etho::scenario ALIAS etho-scenario)
target_link_libraries(etho-scenario PUBLIC etho::etho PRIVATE dtl utf8cpp nlohmann_json::nlohmann_json)
etho_set_flags(etho-scenario)
