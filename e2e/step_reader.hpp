// Reads a scenario's `steps`.
#pragma once

#include "e2e/step.hpp"
#include "runtime/api/registry.hpp"
#include "runtime/code/program.hpp"
#include "schema/json.hpp"
#include "schema/reporter.hpp"

namespace etho {

// Reports every mistake. `program` is null if the scene did not load. After any error the calls must not be run, but
// the checks of each well-formed `expect` are still there, since one of them may expect just that.
Script readSteps(const Json& steps, const Registry& nodes, const Program* program, Reporter& reporter);

}  // namespace etho
