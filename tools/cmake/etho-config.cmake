# What find_package(etho) reads. It gives etho::etho, etho::scenario, etho::c and, with the editor, etho::debug.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/etho-targets.cmake)
