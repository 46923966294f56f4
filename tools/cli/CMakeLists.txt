# The `etho` command.
etho_require(CLI11)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(etho-cli ${sources})
set_target_properties(etho-cli PROPERTIES OUTPUT_NAME etho)
target_link_libraries(etho-cli PRIVATE etho-tools CLI11::CLI11 nlohmann_json::nlohmann_json Threads::Threads)
target_compile_definitions(etho-cli PRIVATE ETHO_VERSION="${PROJECT_VERSION}")
etho_set_flags(etho-cli)

install(TARGETS etho-cli)

# A program of its own, since loading the system's cpp-httplib and its OpenSSL would slow the start of every command.
add_custom_target(etho-programs)
add_dependencies(etho-programs etho-cli)
if(etho_has_editor)
  add_executable(etho-edit edit/main.cpp console.cpp)
  add_dependencies(etho-programs etho-edit)
  target_link_libraries(etho-edit PRIVATE etho::debug)
  etho_set_flags(etho-edit)
  install(TARGETS etho-edit)
endif()
set_source_files_properties(edit_command.cpp PROPERTIES COMPILE_DEFINITIONS "ETHO_WHY_NO_EDITOR=\"${etho_why_no_editor}\"")

# Writes the committed files that derive from the registry. Tests fail while they are stale.
add_custom_target(regenerate
  COMMAND etho-cli schema behavior > schema/behavior.schema.json
  COMMAND etho-cli schema scenario > schema/scenario.schema.json
  COMMAND etho-cli nodes --markdown > docs/nodes.md
  WORKING_DIRECTORY ${PROJECT_SOURCE_DIR})
