// Writes a generated scene's own file: its instances, its input, its limits and its steps.
#pragma once

#include <string>

#include "tests/unit/generator_plan.hpp"

namespace etho::test {

// On this key everyone logs all that they have, so that a run's log alone shows where it went astray.
inline constexpr const char* kReportKey = "R";

std::string writeScene(const ScenePlan& scene, Random& random);

}  // namespace etho::test
