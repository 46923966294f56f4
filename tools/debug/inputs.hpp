// Turns the page's keys, events and values into calls on a world.
#pragma once

#include <functional>
#include <string_view>

#include "runtime/world/world.hpp"
#include "tools/debug/command.hpp"

namespace etho::tools {

// It can be made again, on any world of the same library that is in the same state.
using Call = std::function<Status(World&)>;

// Of a name, or a text like "guard#7". None unless it exists.
Instance findInstance(const World& world, std::string_view name);

// For Key, Send, Set, SetState and Finish. Throws a Refusal if the command names what is not there.
Call callFor(const Command& command, const World& world);

}  // namespace etho::tools
