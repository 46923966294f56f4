# The headers that hosts see. Etho's own include each other from the source root, whose folders ("runtime/",
# "schema/") could shadow an engine's. So hosts get a copy in which every include starts with "etho/".

set(etho_include_dir ${PROJECT_BINARY_DIR}/include)

# Copies the headers to etho/, by their names alone, and all that they include below it, by their paths.
function(etho_stage_headers)
  set(include_line "#include \"([^\"]+)\"")
  set(pending ${ARGN})
  set(staged "")
  file(GLOB_RECURSE stale ${etho_include_dir}/etho/*)
  while(pending)
    list(POP_FRONT pending header)
    list(APPEND staged ${header})
    set(source ${PROJECT_SOURCE_DIR}/${header})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    file(READ ${source} text)

    string(REGEX MATCHALL "${include_line}" included "${text}")
    list(TRANSFORM included REPLACE "${include_line}" "\\1")
    list(APPEND pending ${included})
    list(REMOVE_ITEM pending ${staged})

    string(REGEX REPLACE "${include_line}" "#include <etho/\\1>" text "${text}")
    foreach(entry IN LISTS ARGN)
      cmake_path(GET entry FILENAME name)
      string(REPLACE "<etho/${entry}>" "<etho/${name}>" text "${text}")
      if(header STREQUAL entry)
        set(header ${name})
      endif()
    endforeach()
    file(CONFIGURE OUTPUT ${etho_include_dir}/etho/${header} CONTENT "@text@" @ONLY)
    list(REMOVE_ITEM stale ${etho_include_dir}/etho/${header})
  endwhile()
  if(stale)
    file(REMOVE ${stale})
  endif()
endfunction()

# Makes a library one for hosts, called etho::NAME. They get the staged headers and the libraries given, and none of
# those that are compiled in.
function(etho_publish target name)
  set_target_properties(${target} PROPERTIES
    EXPORT_NAME ${name}
    INTERFACE_INCLUDE_DIRECTORIES $<BUILD_INTERFACE:${etho_include_dir}>
    INTERFACE_LINK_LIBRARIES "${ARGN}")
  if(NOT PROJECT_IS_TOP_LEVEL)
    set_target_properties(${target} PROPERTIES SYSTEM ON)  # A parent's warnings are for its own code.
  endif()
  if(ETHO_INSTALL)
    install(TARGETS ${target} EXPORT etho INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
  endif()
endfunction()
