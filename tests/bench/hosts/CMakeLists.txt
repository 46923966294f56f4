# The programs behind the benchmark's rows on host nodes. Only tests/bench/run builds them.
find_path(ETHO_LUA_HEADERS lua5.4/lua.h)
if(NOT ETHO_LUA_HEADERS)
  message(STATUS "Leaving out the benchmark of host nodes, which needs Lua 5.4's headers")
  return()
endif()

# A shared library, so that every side calls the same machine code and none can inline it.
add_library(etho-bench-engine SHARED engine.cpp)
add_library(etho-bench-lua MODULE lua_module.cpp)
add_executable(etho-bench-hosts hosts.cpp)
target_include_directories(etho-bench-lua SYSTEM PRIVATE ${ETHO_LUA_HEADERS}/lua5.4)
target_link_libraries(etho-bench-lua PRIVATE etho-bench-engine)
target_link_libraries(etho-bench-hosts PRIVATE etho-bench-engine etho::etho etho::c)
add_dependencies(etho-bench-hosts etho-bench-lua)
foreach(target etho-bench-engine etho-bench-lua etho-bench-hosts)
  etho_set_flags(${target})
  target_compile_options(${target} PRIVATE -fno-plt)  # LuaJIT's FFI takes no such detour either.
  set_target_properties(${target} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
endforeach()
