# Every dependency. Each is taken from the system if it is there, and fetched at a pinned release if it is not.
include(FetchContent)

# A fetched dependency builds only what Etho links, and installs nothing.
set(INSTALL_GTEST OFF)
set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
set(CMAKE_POLICY_VERSION_MINIMUM 3.5)  # Lets CMake 4 read the older ones.

macro(etho_declare name repository tag)
  FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM
                       ${ARGN})
endmacro()

etho_declare(nlohmann_json nlohmann/json v3.11.2 FIND_PACKAGE_ARGS 3.11)
etho_declare(spdlog gabime/spdlog v1.10.0 FIND_PACKAGE_ARGS 1.10)
etho_declare(CLI11 CLIUtils/CLI11 v2.1.2 FIND_PACKAGE_ARGS 2.1)
etho_declare(GTest google/googletest release-1.12.1 FIND_PACKAGE_ARGS 1.12 CONFIG)

macro(etho_require)
  FetchContent_MakeAvailable(${ARGN})
endmacro()

# For a library of headers with no CMake package to rely on. Makes a target called `name`.
function(etho_require_headers name header repository tag folder)
  find_path(${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  set(include_dir ${${name}_INCLUDE_DIR})
  if(NOT include_dir)
    etho_declare(${name} ${repository} ${tag} SOURCE_SUBDIR headers-only)
    FetchContent_MakeAvailable(${name})
    set(include_dir ${${name}_SOURCE_DIR}/${folder})
  endif()
  add_library(${name} INTERFACE IMPORTED)
  target_include_directories(${name} INTERFACE ${include_dir})
endfunction()
