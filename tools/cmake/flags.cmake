# How Etho's own targets are compiled. Nothing here reaches a host's targets.

function(etho_set_flags target)
  set_target_properties(${target} PROPERTIES CXX_EXTENSIONS OFF COMPILE_WARNING_AS_ERROR ${ETHO_WARNINGS_AS_ERRORS})
  target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR})
  if(NOT PROJECT_IS_TOP_LEVEL)  # Undoes what engines often set for everything below them.
    target_compile_options(${target} PRIVATE -fexceptions -frtti -fno-fast-math)
    set_target_properties(${target} PROPERTIES UNITY_BUILD OFF)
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
