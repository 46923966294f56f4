# What is installed beside the targets, and the archive and Debian package of it all. A prefix can be moved.
include(CMakePackageConfigHelpers)

install(DIRECTORY ${etho_include_dir}/etho TYPE INCLUDE)
install(DIRECTORY schema DESTINATION ${CMAKE_INSTALL_DATADIR}/etho FILES_MATCHING PATTERN *.schema.json)
install(FILES bindings/lua/etho.lua DESTINATION ${CMAKE_INSTALL_DATADIR}/lua/5.1)  # Where LuaJIT and LÖVE look.
install(FILES LICENSE DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/etho)

set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/etho)
write_basic_package_version_file(etho-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT etho NAMESPACE etho:: FILE etho-targets.cmake DESTINATION ${package_dir})
install(FILES tools/cmake/etho-config.cmake ${PROJECT_BINARY_DIR}/etho-config-version.cmake DESTINATION ${package_dir})

file(RELATIVE_PATH include_from_lib ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(tools/cmake/etho.pc.in etho.pc.in @ONLY)
file(GENERATE OUTPUT etho.pc INPUT ${PROJECT_BINARY_DIR}/etho.pc.in)
install(FILES ${PROJECT_BINARY_DIR}/etho.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ DEB)
  set(CPACK_PACKAGE_CONTACT "The Etho project")
  set(CPACK_PACKAGE_DESCRIPTION "The etho command with its editor, the libraries and headers for C++ and C, and a Lua module.")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "graphviz, xdg-utils, libcpp-httplib-dev")
  include(CPack)
endif()
