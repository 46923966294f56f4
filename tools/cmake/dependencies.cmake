# Every dependency. Each is taken from the parent project or the system if it is there, and fetched at a pinned release
# if it is not. Fetched ones go by names of Etho's own, so that a parent can still fetch the versions that it wants.
include(FetchContent)

macro(etho_fetch name repository tag)
  FetchContent_Declare(etho_${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON
                       ${ARGN})
  FetchContent_MakeAvailable(etho_${name})
endmacro()

# Runs none of the library's own CMake code.
function(etho_fetch_headers target name repository tag folder)
  etho_fetch(${name} ${repository} ${tag} SOURCE_SUBDIR headers-only)
  string(TOLOWER ${name} name)
  add_library(${target} INTERFACE IMPORTED)
  target_include_directories(${target} INTERFACE ${etho_${name}_SOURCE_DIR}/${folder})
endfunction()

# For a library of headers with no CMake package to rely on. Makes a target called `name`.
function(etho_require_headers name header repository tag folder)
  if(TARGET ${name})
    return()
  endif()
  find_path(ETHO_${name}_INCLUDE_DIR ${header} PATH_SUFFIXES ${name})
  if(ETHO_${name}_INCLUDE_DIR)
    add_library(${name} INTERFACE IMPORTED)
    target_include_directories(${name} INTERFACE ${ETHO_${name}_INCLUDE_DIR})
  else()
    etho_fetch_headers(${name} ${name} ${repository} ${tag} ${folder})
  endif()
endfunction()

# Those with a CMake package: the target, the oldest version, and where to fetch it.
set(etho_package_nlohmann_json nlohmann_json::nlohmann_json 3.11 nlohmann/json v3.11.2)
set(etho_package_spdlog spdlog::spdlog_header_only 1.10 gabime/spdlog v1.10.0)
set(etho_package_CLI11 CLI11::CLI11 2.1 CLIUtils/CLI11 v2.1.2)
set(etho_package_GTest GTest::gmock 1.12 google/googletest release-1.12.1)

function(etho_require)
  foreach(name IN LISTS ARGN)
    set(package ${etho_package_${name}})
    list(POP_FRONT package target version repository tag)
    if(NOT TARGET ${target})
      find_package(${name} ${version} CONFIG QUIET)
    endif()
    if(TARGET ${target})
      continue()
    elseif(name STREQUAL GTest)
      set(INSTALL_GTEST OFF)
      set(CMAKE_POLICY_DEFAULT_CMP0077 NEW)
      set(CMAKE_POLICY_VERSION_MINIMUM 3.5)  # Lets CMake 4 read it.
      etho_fetch(${name} ${repository} ${tag} SYSTEM)
    else()
      etho_fetch_headers(${target} ${name} ${repository} ${tag} include)
    endif()
  endforeach()
endfunction()
