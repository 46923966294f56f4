# An engine that has Etho as a subproject, and checks that it is left as it was.
cmake_minimum_required(VERSION 3.25)
project(parent LANGUAGES CXX)
include(FetchContent)

# Every variable, cached or not, that holds a setting of the parent's, and the folder's own flags.
function(describe_settings result)
  get_cmake_property(names VARIABLES)
  list(FILTER names INCLUDE REGEX "^(CMAKE|BUILD|CPACK|INSTALL)_")
  list(FILTER names EXCLUDE REGEX "^CMAKE_HAVE_")  # What FindThreads has learned.
  list(REMOVE_DUPLICATES names)
  set(settings "")
  foreach(name IN LISTS names)
    string(APPEND settings "${name}=${${name}}\n")
  endforeach()
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS)
    get_directory_property(value ${property})
    string(APPEND settings "${property}=${value}\n")
  endforeach()
  file(WRITE ${PROJECT_BINARY_DIR}/${result} "${settings}")
endfunction()

FetchContent_Declare(etho GIT_REPOSITORY ${ETHO_URL} GIT_TAG main)
describe_settings(before.txt)
FetchContent_MakeAvailable(etho)
describe_settings(after.txt)

add_executable(embedding ${SAMPLE}/main.cpp)
target_link_libraries(embedding PRIVATE etho::etho)
target_compile_definitions(embedding PRIVATE GRAPHS="${SAMPLE}")
set_target_properties(embedding PROPERTIES EXPORT_COMPILE_COMMANDS ON)
