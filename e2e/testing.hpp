// For a host's tests: exporting its nodes for the `etho` command, and running scenarios against the real ones.
#pragma once

#include <functional>
#include <string>

#include "runtime/api/registry.hpp"
#include "runtime/world/world.hpp"

namespace etho {

// The host's types and nodes, as the JSON text of an `etho.manifest.json`.
std::string toManifest(const Registry& nodes);

// Runs a scenario, or each `*.scenario.json` below a folder of the disk, in a new world. Gives the report of those that
// failed, which is empty if all passed. A mock stands in for its node; every other node really runs.
//
//   EXPECT_EQ(etho::failuresOf("graphs/", nodes, options), "");
std::string failuresOf(const std::string& path, const Registry& nodes, const WorldOptions& options = {},
                       const LoadOptions& load = {});

// `onWorld` gets each world before it starts: to reset the engine, and to keep it for `onStart` to attach objects to.
std::string failuresOf(const std::string& path, const Registry& nodes, const WorldOptions& options,
                       const std::function<void(World&)>& onWorld, const LoadOptions& load = {});

}  // namespace etho
