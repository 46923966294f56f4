# A script that runs `npm ci` in the current folder, unless its packages are current. All build folders share them.
if(IS_SYMLINK ${CMAKE_CURRENT_SOURCE_DIR}/node_modules)
  return()  # npm would empty the folder that it leads to.
endif()
if(${CMAKE_CURRENT_SOURCE_DIR}/package-lock.json IS_NEWER_THAN ${CMAKE_CURRENT_SOURCE_DIR}/node_modules/.package-lock.json)
  execute_process(COMMAND ${NPM} ci --include dev --ignore-scripts --no-audit --no-fund --loglevel error
                  RESULT_VARIABLE failed)
  if(failed)
    message(FATAL_ERROR "npm cannot install the editor's packages. -DETHO_BUILD_EDITOR=OFF leaves the editor out.")
  endif()
endif()
