# The editor's server, with its page built in. `etho edit` runs it, and so does a host that links etho::debug.
set(page ${ETHO_BUILT_PAGE})
if(page)
  file(GLOB_RECURSE page_inputs CONFIGURE_DEPENDS ${page}/*)
else()
  set(editor ${PROJECT_SOURCE_DIR}/tools/editor)
  set(page ${CMAKE_CURRENT_BINARY_DIR}/page)
  set(page_inputs ${page}/index.html)
  file(GLOB_RECURSE page_sources CONFIGURE_DEPENDS ${editor}/src/*)
  add_custom_command(OUTPUT ${page}/index.html
    COMMAND ${CMAKE_COMMAND} -DNPM=${ETHO_NPM} -P ${CMAKE_CURRENT_SOURCE_DIR}/install_packages.cmake
    COMMAND ${ETHO_NPM} run --silent build -- --outDir ${page} --emptyOutDir --logLevel warn
    DEPENDS ${page_sources} ${editor}/index.html ${editor}/package-lock.json ${editor}/vite.config.ts
    WORKING_DIRECTORY ${editor} COMMENT "Building the editor's page" VERBATIM)
endif()
add_custom_command(OUTPUT page.cpp
  COMMAND ${CMAKE_COMMAND} -DPAGE=${page} -DOUTPUT=page.cpp -P ${CMAKE_CURRENT_SOURCE_DIR}/embed_page.cmake
  DEPENDS ${page_inputs} embed_page.cmake VERBATIM)

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(etho-debug STATIC ${sources} ${CMAKE_CURRENT_BINARY_DIR}/page.cpp)
add_library(etho::debug ALIAS etho-debug)
target_link_libraries(etho-debug PRIVATE etho-tools etho_httplib)
etho_set_flags(etho-debug)
etho_make_embeddable(etho-debug)
etho_publish(etho-debug debug etho::etho $<LINK_ONLY:etho-tools> ${etho_httplib_libraries})
if(ETHO_INSTALL)
  set_target_properties(etho-tools PROPERTIES EXPORT_NAME tools)
  install(TARGETS etho-tools EXPORT etho)
endif()
