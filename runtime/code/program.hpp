// What the compiler hands the interpreter. Nothing changes a Program once it is compiled, so worlds can share it.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/code/audience.hpp"
#include "runtime/code/instruction.hpp"
#include "runtime/code/kernel.hpp"
#include "runtime/code/probe.hpp"
#include "runtime/code/procedure.hpp"
#include "runtime/code/save_map.hpp"
#include "runtime/code/state_tree.hpp"
#include "runtime/value/clock.hpp"
#include "runtime/value/instance_names.hpp"
#include "runtime/value/value.hpp"
#include "schema/limits.hpp"
#include "schema/source.hpp"

namespace etho {

template <class Id>
using Directory = std::map<std::string, Id, std::less<>>;

template <class Id>
std::optional<Id> lookUp(const Directory<Id>& directory, std::string_view name) {
  const auto found = directory.find(name);
  return found != directory.end() ? std::optional(found->second) : std::nullopt;
}

// A vector indexed by one kind of id.
template <class Id, class T>
struct Table : std::vector<T> {
  T& operator[](Id id) { return this->data()[static_cast<size_t>(id)]; }
  const T& operator[](Id id) const { return this->data()[static_cast<size_t>(id)]; }
  bool has(Id id) const { return static_cast<size_t>(id) < this->size(); }
  Id add(T item) {
    this->push_back(std::move(item));
    return static_cast<Id>(this->size() - 1);
  }
};

// The globals that every program begins with. The world fills them in before it starts a flow.
inline constexpr Operand kNow{Space::Global, 0};
inline constexpr Operand kOccasion{Space::Global, 1};  // Counts up for each tick, message, key and action.
inline constexpr Operand kDeltaTime{Space::Global, 2};
inline constexpr Operand kKey{Space::Global, 3};
inline constexpr Operand kOther{Space::Global, 4};
inline constexpr Operand kHeardState{Space::Global, 5};
inline constexpr Operand kOtherLeaf{Space::Global, 6};  // The move's old leaf for an entry, its new one for an exit.
inline constexpr Operand kElapsed{Space::Global, 7};    // kDeltaTime in the clock's units.
inline constexpr Operand kSender{Space::Global, 8};
inline constexpr Operand kHeardInTime{Space::Global, 9};  // Whether a wait for an event has ended by that event.
inline constexpr uint32_t kFirstParameter = 10;           // The parameters of the event being heard follow.

struct Variable {
  std::string name;
  Type type;
  Value initial;
  std::optional<BehaviorId> owner;  // None for a global.
  Places places;                    // None for a variable of a function.
  bool isPublic = false;
};

struct Machine {
  enum class Scope : uint8_t { Local, Global, Call };

  bool tracksVisits() const { return visit.size() != 0; }
  StateCell leafOf(StateId state) const { return leaves[(*tree)[state].region]; }

  MachineId id{};
  std::string name;
  Scope scope = Scope::Local;
  BehaviorId owner{};
  std::shared_ptr<const StateTree> tree;
  uint32_t stateNames = 0;  // The first of a constant for each state.

  ClockId clock = ClockId::Game;

  StateCells leaves;         // By region.
  StateCells since;          // Entry times, by StateTree::clockOf.
  StateCells history;        // The child last entered.
  StateCells visit;          // By level: the move that began the visit. Only if a flow that hears an entry can wait.
  std::vector<Place> waits;  // By level: the first wait that belongs to the visit.
  Audiences entered;
  Audiences exited;
  Audiences catchingUp;
};

struct Event {
  struct Parameter {
    // Where it is while the event is being heard.
    Operands read() const {
      Operands slots;
      for (int i = 0; i < type.width(); ++i) slots.add({Space::Global, kFirstParameter + offset + i});
      return slots;
    }

    std::string name;
    Type type;
    uint32_t position = 0;  // In the signature.
    uint32_t offset = 0;    // Of its first slot among the event's.

    bool operator==(const Parameter&) const = default;
  };

  // Its slots follow those of the parameters added before it.
  void add(std::string parameter, Type type);
  std::optional<size_t> find(std::string_view parameter) const;

  std::string name;
  std::vector<Parameter> parameters;  // By name.
  std::vector<Type> signature;        // In the order of their slots.
  uint32_t width = 0;                 // Of all the parameters, in slots.
  std::vector<uint32_t> references;   // Which of those slots own a text or a list.
  Audiences audiences;
};

struct Timer {
  Time period = 0;
  bool repeats = false;
  Listener listener;
};

struct Behavior {
  std::string name;
  Directory<VariableId> variables;  // The local ones, as for machines.
  Directory<MachineId> machines;
  std::vector<Timer> timers;
  SlotAllocator columns{Space::Local};
  bool waits = false;  // Whether any of its flows can.
  ClockId clock = ClockId::Game;
  std::vector<Operand> timestamps;  // The columns that hold a time of that clock.
};

struct Clock {
  // Scales it while a state of a global machine is active.
  struct Condition {
    MachineId machine{};
    StateId state = kNoState;
    double scale = 0;
  };

  static constexpr size_t kMost = 64;

  std::string name;
  Place now;  // Kept only once the clocks differ; until then kNow serves all.
  std::vector<Condition> conditions;
};

// An action or an axis.
struct Control {
  std::string name;
  Place value;
  std::vector<std::string> keys;
  std::vector<std::string> negative;
};

// A key that a graph or the scene names, in lower case.
struct Key {
  uint32_t filter = 0;
  std::optional<Place> held;
  std::vector<ActionId> actions;
  std::vector<AxisId> axes;
};

// The registers that a flow, or one call within it, must keep when it waits. They lie in a row, the plain ones first.
struct Frame {
  uint32_t size() const { return plain + owners; }
  bool isPlain() const { return owners == 0 && !isCall; }
  Operand operator[](uint32_t index) const { return {Space::Register, first + index}; }

  uint32_t first = 0;
  uint32_t plain = 0;
  uint32_t owners = 0;  // Of texts and lists. They are empty whenever the frame is not in use.
  bool isCall = false;  // Then its first register is the call record: the depth, and the FrameTag of the caller.
};

// A frame, and whether it has been spilled to make room for a call.
struct FrameTag {
  static FrameTag unpack(Slot record) { return {static_cast<uint32_t>(record) >> 1U, (record & 1U) != 0}; }
  uint32_t pack() const { return frame << 1U | (spilled ? 1U : 0U); }

  uint32_t frame;
  bool spilled;
};

// A call record holds the depth of the call, and the FrameTag of its caller.
constexpr int64_t depthOf(Slot record) { return static_cast<int64_t>(record >> 32U); }
constexpr Slot deeper(Slot record, uint32_t caller) { return static_cast<Slot>(depthOf(record) + 1) << 32U | caller; }

struct SpawnPlan {
  BehaviorId behavior{};
  std::vector<VariableId> variables;  // Those that the instruction's inputs set.
};

// Where an instruction comes from.
struct Site {
  BehaviorId behavior{};
  std::string node;
  uint32_t source = 0;
  uint32_t offset = 0;
  uint32_t functionLength = 0;  // Of the function's name that `node` begins with, if it does.
};

struct Assignment {
  VariableId variable{};
  Value value;
};

struct Scene {
  struct Group {
    BehaviorId behavior{};
    uint64_t count = 1;
    std::vector<Assignment> with;
  };

  std::vector<Group> groups;
  InstanceNames names;
  double dt = 1.0 / 60;
  int64_t seed = 0;
  Limits limits;
  OnError onError = OnError::Stop;
};

struct Program {
  // A text or a list among the constants; each world makes its own copy.
  struct HeapConstant {
    uint32_t index;
    Value value;
  };

  // Where an operand that is not local lies in a world's one array of slots.
  uint32_t slotOf(Operand operand) const { return firstSlot[static_cast<size_t>(operand.space())] + operand.index(); }
  uint32_t slotCount() const { return firstSlot.back(); }

  const Audiences& audiencesOf(Trigger trigger) const { return audiences[static_cast<size_t>(trigger)]; }

  Key& key(std::string_view name) {
    return keys.try_emplace(toLower(name), Key{static_cast<uint32_t>(keys.size()) + 1, {}, {}, {}}).first->second;
  }

  // The file, line, excerpt, behavior and node of a site.
  Diagnostic describe(uint32_t site) const;

  Table<BehaviorId, Behavior> behaviors;
  Table<VariableId, Variable> variables;
  Table<MachineId, Machine> machines;
  Table<EventId, Event> events;
  Directory<BehaviorId> behaviorsByName;
  Directory<VariableId> globalVariables;
  Directory<MachineId> globalMachines;
  Directory<EventId> eventsByName;
  Table<ClockId, Clock> clocks;
  Table<ActionId, Control> actions;
  Table<AxisId, Control> axes;
  Directory<ClockId> clocksByName;
  Directory<ActionId> actionsByName;
  Directory<AxisId> axesByName;
  Directory<Key> keys;
  bool mixesClocks = false;  // Whether any behavior or machine is on another clock than the game's.
  Place randomState;         // kRandomState, to write.
  std::array<Audiences, kProgramTriggers> audiences;
  uint32_t audienceCount = 0;
  Scene scene;

  Code code;
  SlotAllocator globals{Space::Global};
  std::array<uint32_t, 5> firstSlot{};  // By Space.
  std::vector<Slot> constants;
  std::vector<HeapConstant> heapConstants;
  std::vector<Kernel> kernels;
  std::vector<Procedure> procedures;
  std::vector<EventId> completions;  // Beside the kernels: what carries a latent one's outputs.
  std::vector<Operand> ownerRegisters;
  std::vector<std::vector<Type>> formats;
  std::vector<SpawnPlan> spawns;
  std::vector<Frame> frames;
  SaveMap saveMap;
  bool profiled = false;
  std::shared_ptr<Probe> probe;        // Null unless it is compiled for debugging.
  std::vector<std::string> wirePorts;  // For a probe, one for each wire: "then", "else" or "out.NAME".

  std::vector<Site> sites;
  std::vector<Source> sources;
};

// `program` may be const or not.
void forEachAudience(auto& program, auto visit) {
  const auto visitAll = [&](auto& all) { std::for_each(all.begin(), all.end(), visit); };
  std::for_each(program.audiences.begin(), program.audiences.end(), visitAll);
  for (auto& event : program.events) visitAll(event.audiences);
  for (auto& machine : program.machines) {
    visitAll(machine.exited);
    visitAll(machine.entered);
    visitAll(machine.catchingUp);
  }
}

void forEachListener(auto& program, auto visit) {
  forEachAudience(program, [&](auto& audience) {
    std::for_each(audience.unfiltered.begin(), audience.unfiltered.end(), visit);
    std::for_each(audience.filtered.begin(), audience.filtered.end(), visit);
  });
  for (auto& behavior : program.behaviors) {
    for (auto& timer : behavior.timers) visit(timer.listener);
  }
}

}  // namespace etho
