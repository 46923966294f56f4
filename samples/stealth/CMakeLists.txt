add_executable(stealth draw.cpp game.cpp level.cpp main.cpp nodes.cpp physics.cpp)
target_link_libraries(stealth PRIVATE etho::etho etho::scenario SDL2::SDL2 box2d::box2d)
target_compile_definitions(stealth PRIVATE STEALTH_SCENE="${CMAKE_CURRENT_SOURCE_DIR}/level.scene.json")
etho_set_flags(stealth)
if(TARGET etho::debug)
  target_link_libraries(stealth PRIVATE etho::debug)
  target_compile_definitions(stealth PRIVATE STEALTH_DEBUG)
endif()

# Plays a route with no display. All that the game prints after its greeting must match `story`.
function(stealth_add_route name route story)
  add_test(NAME samples/stealth/${name} COMMAND stealth --route ${route} --screenshot ${name}.bmp)
  set_tests_properties(samples/stealth/${name} PROPERTIES ENVIRONMENT SDL_VIDEODRIVER=dummy TIMEOUT 60
                                                          PASS_REGULAR_EXPRESSION "^Reach the exit[^\n]*\n${story}\n$")
endfunction()

stealth_add_route(caught "down 0.85 right 1.2 wait 20" "Intruder! Sound the alarm!\nYou were caught.")
stealth_add_route(escaped "down 0.75 wait 4.25 right 3.5 wait 0.75 right 2.5 up 1.2" "You got away.")

# If the second fails, run `stealth --manifest samples/stealth/etho.manifest.json`.
add_test(NAME samples/stealth/write-manifest COMMAND stealth --manifest etho.manifest.json)
add_test(NAME samples/stealth/manifest-is-current
         COMMAND ${CMAKE_COMMAND} -E compare_files etho.manifest.json ${CMAKE_CURRENT_SOURCE_DIR}/etho.manifest.json)
set_tests_properties(samples/stealth/write-manifest PROPERTIES FIXTURES_SETUP stealth-manifest)
set_tests_properties(samples/stealth/manifest-is-current PROPERTIES FIXTURES_REQUIRED stealth-manifest)
