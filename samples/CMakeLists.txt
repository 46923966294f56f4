# The hosts that are built with the tests. embedding/ is a project of its own, which tests/packaging/ builds.
find_package(SDL2 CONFIG QUIET)
find_package(box2d CONFIG QUIET)
if(SDL2_FOUND AND box2d_FOUND)
  add_subdirectory(stealth)
else()
  message(STATUS "Leaving out samples/stealth, which needs SDL2 and Box2D")
endif()
