# What find_package(etho) reads. It gives etho::etho, etho::scenario and etho::c.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include(${CMAKE_CURRENT_LIST_DIR}/etho-targets.cmake)
