// What the page can ask of a run.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace etho::tools {

// By path, or by a parameter's name.
using Texts = std::map<std::string, std::string>;

// On a node or a rule of the graph `owner` or, with a machine, on a state. A global machine has no owner.
struct Breakpoint {
  std::string owner;
  std::string machine;
  std::string name;
};

struct Command {
  enum class Kind : uint8_t {
    None,
    Start,
    Stop,
    Play,
    Pause,
    StepTick,
    StepNode,
    Key,
    Send,
    Set,
    SetState,
    Finish,
    Breakpoints,
    Scrub,
    Reload,
    SaveScenario,
  };

  Kind kind = Kind::None;
  std::string name;                     // A path, a key, an event, a variable, a machine or a token.
  std::string value;                    // A variable's, as JSON, or a state.
  std::optional<std::string> instance;  //
  Texts texts;                          // The drafts, or an event's arguments as JSON.
  bool flag = false;                    // Whether the run starts paused, or the key goes down.
  int64_t tick = 0;
  std::vector<Breakpoint> breakpoints;
};

}  // namespace etho::tools
