// Edits the graphs of a generated scene, as their author might between a save and a load.
#pragma once

#include <optional>

#include "runtime/api/registry.hpp"
#include "tests/unit/loading.hpp"
#include "tests/unit/random.hpp"

namespace etho::test {

// The standard nodes, and a latent one that only the host's call ends.
const Registry& nodesWithHostWait();

// Puts that node in place of some delays.
Files withHostWaits(const Files& files, Random& random);

// So that a test can try many scenes, since a save takes time for each instance.
Files withCrowdsUpTo(int most, Files files);

// Puts nodes that change nothing on many wires.
Files withHarmlessNodes(const Files& files, Random& random);

// Makes one change to nodes, wires, variables, states or fields. The result may have errors.
Files withAnyEdit(const Files& files, Random& random);

}  // namespace etho::test
