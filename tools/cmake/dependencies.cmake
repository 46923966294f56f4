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

# Makes the target etho_httplib if it can. Only the editor needs it, so a failure to reach it is no error.
function(etho_find_httplib)
  set(repository yhirose/cpp-httplib)
  set(tag v0.18.7)
  find_program(ETHO_PKG_CONFIG NAMES pkg-config pkgconf)
  execute_process(COMMAND ${ETHO_PKG_CONFIG} --cflags --libs "cpp-httplib >= 0.11" RESULT_VARIABLE failed
                  OUTPUT_VARIABLE flags ERROR_QUIET)
  if(NOT failed)
    separate_arguments(libraries UNIX_COMMAND "${flags}")
    set(options ${libraries})
    list(FILTER options INCLUDE REGEX "^-[DI]")
    list(FILTER libraries EXCLUDE REGEX "^-[DI]")
    add_library(etho_httplib INTERFACE IMPORTED)
    target_compile_options(etho_httplib INTERFACE ${options})
    set(etho_httplib_libraries ${libraries} PARENT_SCOPE)  # Apart, since a host that links etho::debug needs them too.
    return()
  endif()
  if(NOT FETCHCONTENT_SOURCE_DIR_ETHO_HTTPLIB AND NOT EXISTS ${FETCHCONTENT_BASE_DIR}/etho_httplib-src/httplib.h)
    if(FETCHCONTENT_FULLY_DISCONNECTED)
      return()
    endif()
    execute_process(COMMAND git ls-remote https://github.com/${repository}.git ${tag} RESULT_VARIABLE failed TIMEOUT 30
                    OUTPUT_QUIET ERROR_QUIET)
    if(failed)
      return()
    endif()
  endif()
  etho_fetch_headers(etho_httplib httplib ${repository} ${tag} .)
  target_compile_definitions(etho_httplib INTERFACE httplib=etho_httplib)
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
