// What a debugger hears from the worlds of a library that was loaded with it.
#pragma once

#include <cstdint>
#include <string_view>

#include "runtime/value/handles.hpp"

namespace etho {

class World;
struct Error;
struct Move;

// The `mode` of an Op::Mark.
enum class MarkKind : uint8_t {
  Profile,
  Node,   // A node is about to run, or a rule that has won to act.
  Wire,   // The flow leaves its node by the port `extra` of Program::wirePorts. The next mark is at the other end.
  Pulse,  // The flow may be in a loop or a recursion that has no other mark.
};

// Each function is called on the world's thread, in the middle of a call. It may read the world, and it may block.
class Probe {
 public:
  Probe() = default;
  Probe(const Probe&) = delete;
  Probe& operator=(const Probe&) = delete;
  virtual ~Probe() = default;

  virtual void mark(const World& world, Instance instance, MarkKind kind, uint32_t site, uint32_t extra) = 0;

  // As it is delivered, before any flow hears it. The instance is none for a global machine.
  virtual void move(const World& world, Instance instance, const Move& move) = 0;

  virtual void log(const World& world, std::string_view line) = 0;

  // One that stops the run or suspends an instance.
  virtual void error(const World& world, const Error& error) = 0;
};

}  // namespace etho
