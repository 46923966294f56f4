# The `etho` command.
etho_require(CLI11)
find_package(Threads REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(etho-cli ${sources})
set_target_properties(etho-cli PROPERTIES OUTPUT_NAME etho)
target_link_libraries(etho-cli PRIVATE etho::scenario CLI11::CLI11 Threads::Threads)
etho_set_flags(etho-cli)

install(TARGETS etho-cli)
