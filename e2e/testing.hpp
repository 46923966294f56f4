// For a host's tests: exporting its nodes for the `etho` command, running scenarios against the real ones, and
// recording a run as a scenario.
#pragma once

#include <functional>
#include <optional>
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

// From here on the world keeps the host's calls and what its nodes do, in place of any earlier recording. `nodes` are
// those that its library was loaded with. Like the two that follow, it cannot be called from inside a call on the
// world.
std::optional<Error> startRecording(World& world, const Registry& nodes);

// The run so far, as the text of a scenario that is to be stored at `path`; it names the graphs relative to that. It
// can be had after an error has stopped the world. The recording goes on.
Result<std::string, Error> recordedScenario(World& world, const std::string& path);

std::optional<Error> stopRecording(World& world);

}  // namespace etho
