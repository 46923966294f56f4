// A kind of node, as the checker, the compiler, the JSON Schemas and the reference see it.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/code/audience.hpp"
#include "runtime/code/kernel.hpp"
#include "runtime/value/value.hpp"

namespace etho {

class Lowering;
class FlowLowering;
enum class Label : uint32_t;

enum class NodeKind : uint8_t { Event, Exec, Pure };

// What an input that is settled at load stands for.
enum class Setting : uint8_t {
  None,          // An ordinary input, read when the node runs.
  Literal,       // A value of the input's type.
  Period,        // Seconds that do not round to 0.
  Choice,        // One of the input's `choices`.
  Variable,      // Or a part of one, as in "team[i].hp". T in the node's signature is its type.
  ListVariable,  // T is the type of its items.
  MapVariable,   // The signature's map is its type.
  Field,         // Of the items of the variable named before it. T is then its type.
  Machine,
  State,  // Of the machine named before it.
  Region,
  Event,
  Behavior,  // T is its instance<>.
  Clock,
  Action,
  Axis,
};

struct Input {
  bool isRequired() const { return !fallback && absentMeans.empty(); }

  std::string name;
  Type type = kAny;  // For a node without overloads.
  Setting setting = Setting::None;
  std::optional<Value> fallback;
  std::vector<std::string> choices;
  std::string absentMeans;  // Set if the input may be left out with no value in its place: "self", "any key".
  bool namesState = false;  // A text that is read as a state; needed if a wire leads to the plain exec input.
};

struct Output {
  std::string name;
  Type type;
  bool namesState = false;  // Of the node's machine.
};

// One choice of types for a node's inputs. A pure node's code comes from `value`, `test` or both, or `joins`.
struct Overload {
  std::vector<Type> inputs;
  Type result;
  std::function<Operands(Lowering&)> value;
  std::function<void(Lowering&, bool outcome, Label)> test;  // Jumps if the value is `outcome`.
  std::function<void(Lowering&, const Places& to)> into;     // Optional: stores the value without a copy between.
  bool lazy = false;                                         // It may leave inputs after the first unread.
  bool callsHost = false;
  bool joins = false;  // The value is its inputs' texts, joined.
};

// Where ports come from that differ from node to node.
enum class PortSource : uint8_t {
  None,
  EventParameters,
  BehaviorVariables,
  States,
  Values,    // Any int or text, as the first input is.
  Numbers,   // Any ints, which run in order.
  Branches,  // Any names, which run side by side.
  FunctionOutputs,
};

struct NodeType {
  // An exec input that runs in the wire's own place, and goes on to nothing.
  struct SideEntry {
    std::string name;
    std::function<void(FlowLowering&)> lower;
  };

  bool isHost() const { return name.find(':') != std::string::npos; }

  std::string name;
  std::string family;
  std::string help;
  NodeKind kind = NodeKind::Pure;
  Trigger trigger = Trigger::Start;  // Of an event node.

  std::vector<Input> inputs;
  std::vector<Overload> overloads;  // Never empty once the node is declared.
  PortSource with = PortSource::None;

  std::vector<Output> outputs;  // Of an event or exec node; a pure node has "value".
  PortSource moreOutputs = PortSource::None;

  std::vector<std::string> execOutputs;
  PortSource moreExecOutputs = PortSource::None;
  bool loops = false;  // Its exec outputs may run again and again.
  bool hasElse = false;
  bool breaks = false;  // It leaves a loop, and so has no `then`.
  bool waits = false;
  bool calls = false;  // It runs its function, or the behavior that it names.
  bool stateEntries = false;
  bool ofOwnBehavior = false;  // T is the instance<> of the behavior that it is in.
  bool makesStruct = false;
  bool onlySteers = false;  // It has no effect of its own, so a pure function can have it.
  bool drawsRandom = false;
  bool indexes = false;    // It is what [] stands for.
  bool canBeBusy = false;  // Its last input, unless left at its default, looks for flows that wait at the node.
  bool returns = false;    // It ends the call.
  std::optional<uint32_t> function;  // The graph that it calls, if it stands for a function.
  std::vector<SideEntry> sideEntries;

  std::function<void(FlowLowering&)> lower;

  // Of a node that is a C++ function.
  bool isLatent = false;
  bool canFail = false;
  std::shared_ptr<KernelTraits> traits = std::make_shared<KernelTraits>();

  std::string problem;  // A mistake made while it was declared.
};

// What is wrong with a declaration; empty if nothing. A library does not load with such a node in its registry.
std::string problemOf(const NodeType& type);

// A type of a node's signature, given what its T or its map stands for.
inline Type substitute(Type pattern, Type generic) {
  if (!pattern.isGeneric()) return pattern;
  if (pattern.base() != Type::Base::Any && !generic.isMap()) return generic.isValid() ? pattern : generic;
  if (pattern.base() == Type::Base::MapKey) generic = generic.key();
  if (pattern.base() == Type::Base::MapValue) generic = generic.value();
  return generic.withDepth(generic.depth() + pattern.depth());
}

constexpr bool namesVariable(Setting setting) {
  return setting >= Setting::Variable && setting <= Setting::MapVariable;
}

}  // namespace etho
