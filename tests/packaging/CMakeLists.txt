# Each way in which a host gets Etho, tried from a scratch folder outside the checkout.
set(ways find_package manual pkg_config archive deb)
if(etho_has_editor)
  list(APPEND ways debugger)
endif()
foreach(way fetch_content ${ways})
  add_test(NAME packaging/${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/run ${way} ${PROJECT_BINARY_DIR})
  set_tests_properties(packaging/${way} PROPERTIES TIMEOUT 900 ENVIRONMENT
    "CC=${CMAKE_C_COMPILER};CXX=${CMAKE_CXX_COMPILER};LIBDIR=${CMAKE_INSTALL_LIBDIR};VERSION=${PROJECT_VERSION}")
  set_property(TEST packaging/${way} APPEND PROPERTY ENVIRONMENT HAS_EDITOR=${etho_has_editor})
endforeach()

# Installing writes a list of the files into the build folder.
list(TRANSFORM ways PREPEND packaging/)
set_tests_properties(${ways} PROPERTIES RESOURCE_LOCK install)
set_tests_properties(packaging/fetch_content PROPERTIES COST 100)  # The longest test starts first.

# The tests build these hosts for themselves. The target is there to tell clang-tidy and editors their flags.
add_library(etho-packaged-hosts OBJECT EXCLUDE_FROM_ALL host.c ${PROJECT_SOURCE_DIR}/samples/embedding/main.cpp)
target_link_libraries(etho-packaged-hosts PRIVATE etho::etho)
target_compile_definitions(etho-packaged-hosts PRIVATE GRAPHS=".")
