// What a node can ask of the compiler when it turns itself into instructions.
//
// Inputs are numbered in the order declared. Each read of one writes the code that evaluates it, so a node reads
// them in that order (rule 3.4). What a read gives is good until the node runs an output or waits.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "runtime/code/assembler.hpp"

namespace etho {

// For every node.
class Lowering {
 public:
  explicit Lowering(Assembler& assembler) : code(assembler) {}
  Lowering(const Lowering&) = delete;
  Lowering& operator=(const Lowering&) = delete;
  virtual ~Lowering() = default;

  virtual bool has(int input) const = 0;
  virtual Type type(int input) const = 0;
  virtual Type generic() const = 0;  // What T, or the map, of the node's signature stands for.
  virtual Operands read(int input) = 0;
  virtual void jumpIf(int input, bool outcome, Label label) = 0;

  // Evaluates an input into places that own their value. Nothing is read after that.
  virtual void store(const Places& to, int input) = 0;

  void readInto(std::vector<Operand>& arguments, int input) {
    for (const Operand slot : read(input)) arguments.push_back(slot);
  }

  // The input's value, if the file gives it as a literal or leaves it at its default.
  virtual const Value* literal(int input) const = 0;

  // What the node's settings name.
  virtual bool hasSubject() const = 0;
  virtual Places variable() = 0;  // To change a list or a map, ask once all inputs are read.
  virtual Type variableType() const = 0;
  virtual uint32_t fieldOffset() const = 0;
  virtual BehaviorId behavior() const = 0;
  virtual ClockId clock() const = 0;
  virtual ActionId action() const = 0;
  virtual AxisId axis() const = 0;
  virtual const Machine& machine() const = 0;
  virtual StateId state() const = 0;

  // Will own a text or a list that the node makes, until the reading is over.
  virtual Place owner() = 0;
  virtual uint32_t addKernel(const Kernel& kernel) = 0;

  Assembler& code;
};

// A wired exec output, or a wired exec input.
struct ExecPort {
  std::string_view name;
  int64_t value = 0;  // The state or the int that it is named after.
};

// Narrows down what an event node hears.
struct Listening {
  StateId state = kNoState;             // Only this one.
  std::optional<std::string_view> key;  // Only this one.
  bool catchesUp = false;
  Time period = 0;
  bool repeats = false;
};

// What a node must know to go on, if a flow waits inside it.
struct Progress {
  std::string_view name;  // In saves.
  Type type = kInt;
  std::optional<Slot> ifMissing = {};  // From a save of a graph in which the node had no need of it.
  bool isState = false;                // Of the node's machine.
};

// For event and exec nodes. A node's `then` runs when its code has come to its end.
class FlowLowering : public Lowering {
 public:
  using Lowering::Lowering;

  // Running an output, waiting and coming to the node's end all do this by themselves.
  virtual void endReading() = 0;

  // Sets the variable that the node names to an input or, with none, empties it.
  virtual void setVariable(std::optional<int> input) = 0;

  // Evaluates an input for an instruction that takes the parts of a text and their format.
  virtual uint32_t readParts(int input, std::vector<Operand>& parts) = 0;

  // Appends the arguments of the event that the node names, with defaults for those that `with` leaves out.
  virtual uint32_t readEventArguments(std::vector<Operand>& arguments) = 0;

  // Appends the arguments in `with`, and gives the plan that a Spawn instruction needs.
  virtual uint32_t readSpawnArguments(std::vector<Operand>& arguments) = 0;

  // Where a data output goes; empty if nothing reads it, and no waiting flow keeps it.
  virtual Places output(int index) = 0;
  virtual bool isRead(int output) const = 0;

  // Sets a data output from what the world has put in the fixed globals.
  virtual void provide(int index, const Operands& value) = 0;
  virtual void provideState(int index, Operand state) = 0;
  virtual const Event& event() const = 0;

  // Sets the outputs of a node that hears an event, its sender and then its parameters; or gives them their defaults.
  void provideEvent(bool heard) {
    provide(0, {heard ? kSender : code.integer(0)});
    int index = 1;
    for (const Event::Parameter& parameter : event().parameters)
      provide(index++, heard ? parameter.read() : Operands(parameter.type.width(), code.integer(0)));
  }

  // Registers that last as long as the flow, through waits too.
  virtual Places flowRegisters(const Progress& progress) = 0;

  // For a constant that serves in place of those.
  virtual void noteProgress(const Progress& progress, const Operands& slots) = 0;
  virtual bool leadsToWait() const = 0;

  // A bool that the node keeps for each instance, or for each call. It begins as false; saves hold its opposite if it
  // is `inverted`.
  virtual Place memory(bool inverted) = 0;
  Place memory() { return memory(false); }

  // The same, for a time of the instance's clock. It moves with the instance's time scale.
  virtual Place timestamp() = 0;
  virtual Press press() = 0;

  // The named outputs that are wired; those named after states come in the order of the states.
  virtual std::span<const ExecPort> wired() const = 0;
  virtual bool hasThen() const = 0;

  // Each runs an output's wires to their end and goes on from here; an output with no wire runs nothing.
  virtual void run(std::string_view output) = 0;
  virtual void run(const ExecPort& output) = 0;  // One of wired() itself, not a copy.
  virtual void runElse() = 0;
  virtual void runLoopBody(std::string_view output, Label breakTo) = 0;

  // The exec inputs that a wire leads to; the plain one has no name. The node's code for each follows its enter().
  virtual std::span<const ExecPort> entries() const = 0;
  virtual void enter(const ExecPort& entry) = 0;

  // A flow begins here.
  virtual void listen(const Listening& listening) = 0;

  virtual void breakOut() = 0;
  virtual void wait(WaitMode mode, std::initializer_list<Operand> inputs = {}) = 0;

  // Goes on as if the node and its `then` had run.
  virtual void skipThen() = 0;

  // Runs each wired output as a branch, and goes on when all have ended, or the first.
  virtual void fork(bool firstIsEnough) = 0;

  // Runs the node's function, or the behavior that it names (rule 5.9).
  virtual void call() = 0;

  // Sets the outputs in `with`, and ends the call or the flow.
  virtual void returnFromCall() = 0;
};

}  // namespace etho
