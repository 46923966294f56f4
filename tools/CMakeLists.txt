# What the command and the debug server share: formatting, editing, showing, drawing and debugging graphs.
file(GLOB sources CONFIGURE_DEPENDS text/*.cpp edits/*.cpp view/*.cpp draw/*.cpp debug/*.cpp)
add_library(etho-tools STATIC ${sources})
target_link_libraries(etho-tools PUBLIC etho::scenario $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
etho_set_flags(etho-tools)
etho_make_embeddable(etho-tools)
etho_precompile(etho-tools)

if(etho_has_editor)
  add_subdirectory(server)
endif()
if(ETHO_BUILD_COMMAND OR BUILD_TESTING)
  add_subdirectory(cli)
endif()
