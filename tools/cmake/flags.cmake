# How Etho's own targets are compiled. Nothing here reaches a host's targets.

# Most of a file's time goes to the templates of its headers. The interpreters are all their own code, and stay apart.
function(etho_join_sources target)
  set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  get_target_property(sources ${target} SOURCES)
  foreach(source IN LISTS sources)
    if(source MATCHES "/(schema|nodes|e2e|runtime/[a-z]+|tools/[a-z]+|tests/unit|tests/command)/[a-z_]+\\.cpp$"
       AND NOT CMAKE_MATCH_1 STREQUAL runtime/vm)
      string(MAKE_C_IDENTIFIER ${CMAKE_MATCH_1} group)
      set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
    endif()
  endforeach()
endfunction()

function(etho_set_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ETHO_WARNINGS_AS_ERRORS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(NOT PROJECT_IS_TOP_LEVEL)  # Undoes what engines often set for everything below them.
    target_compile_options(${target} PRIVATE -fexceptions -frtti -fno-fast-math)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
  endif()

  if(ETHO_JOIN_SOURCES)
    etho_join_sources(${target})
  endif()

  # The libraries that are compiled in get namespaces of their own, since an engine may link other versions of them.
  foreach(namespace dtl fmt nlohmann spdlog utf8)
    target_compile_definitions(${target} PRIVATE ${namespace}=etho_${namespace})
  endforeach()

  # Fused multiply-add would change results. The other two change none, and let loops over lanes be vectorised.
  target_compile_options(${target} PRIVATE -Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math)
  target_compile_definitions(${target} PRIVATE ETHO_EXACT_FLOATS)
  # The scalar interpreter's handlers end in calls that must become jumps.
  target_compile_options(${target} PRIVATE -foptimize-sibling-calls)
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    target_compile_options(${target} PRIVATE -Wno-restrict -Wno-stringop-overflow)  # GCC 12 raises them for a plain "text" + std::string.
  endif()

  if(ETHO_SANITIZE)
    set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
    target_compile_options(${target} PRIVATE ${sanitizers} -O1 -g1 -fno-omit-frame-pointer -UNDEBUG)
    target_compile_definitions(${target} PRIVATE ETHO_SANITIZED)
    target_link_options(${target} PUBLIC ${sanitizers})
  endif()
endfunction()

# For a target of many sources, where reading the standard library takes a good part of each one's time.
function(etho_precompile target)
  target_precompile_headers(${target} PRIVATE <algorithm> <array> <cmath> <deque> <functional> <map> <memory> <optional>
                            <span> <string> <unordered_map> <variant> <vector> ${ARGN})
endfunction()

# Lets a static library go into a shared one. Its symbols stay hidden there, so its calls are as direct as in a program.
function(etho_make_embeddable target)
  set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON CXX_VISIBILITY_PRESET hidden
                                             VISIBILITY_INLINES_HIDDEN ON)
endfunction()
