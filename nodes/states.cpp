// The nodes of state machines.
#include <algorithm>

#include "nodes/families.hpp"

namespace etho {
namespace {

StateId stateOf(const ExecPort& port) { return static_cast<StateId>(port.value); }

Operand nameOf(Operand state, Lowering& node) {
  return node.code.compute(Op::Pick, {state}, node.machine().stateNames);
}

// Runs the output of the one outermost state among `ports` that is active, then those inside it, and goes to `done`.
// Falls through if there is none. Recurses as deep as states are nested.
void runActive(FlowLowering& node, std::span<const ExecPort> ports, Operand leaf, Label done) {
  const Machine& machine = node.machine();
  for (auto port = ports.begin(); port != ports.end();) {
    const auto outside = std::find_if(port, ports.end(), [&](const ExecPort& other) {
      return !machine.tree->contains(stateOf(*port), stateOf(other));
    });
    const Label next = node.code.label();
    node.code.jumpIf(node.code.isActive(machine, stateOf(*port), leaf), false, next);
    node.run(*port);
    runActive(node, {port + 1, outside}, leaf, done);
    node.code.jump(done);
    node.code.bind(next);
    port = outside;
  }
}

void branchOnState(FlowLowering& node) {
  const std::span<const ExecPort> ports = node.wired();
  const auto holds = [&](const ExecPort& outer, const ExecPort& inner) {
    return node.machine().tree->contains(stateOf(outer), stateOf(inner));
  };
  Operand leaf = node.machine().leaf.read();
  if (std::adjacent_find(ports.begin(), ports.end(), holds) != ports.end()) {
    const Places kept = node.flowRegisters(kInt);  // An outer state's output may move the machine.
    node.code.copy(kept, {leaf});
    leaf = kept[0];
  }
  const Label done = node.code.label();
  runActive(node, ports, leaf, done);
  node.runElse();
  node.code.bind(done);
}

void setState(FlowLowering& node) {
  Assembler& code = node.code;
  const Machine& machine = node.machine();
  const Label moved = code.label();
  for (const ExecPort& entry : node.entries()) {
    node.enter(entry);
    Operand state = code.integer(entry.value);
    if (entry.value == kNoState) {
      const Value* name = node.literal(1);
      state = name != nullptr ? code.integer(machine.tree->find(name->asText()).value_or(kNoState))
                              : code.compute(Op::FindState, {node.read(1)[0]}, static_cast<uint32_t>(machine.id));
    }
    code.setState(machine, state, node.literal(2)->asBool() ? MoveMode::Restart : MoveMode::Plain);
    node.endReading();
    code.jump(moved);
  }
  code.bind(moved);
  branchOnState(node);
}

// With no `then`, each wired state has a listener of its own, and the other states start no flow at all.
void hearMove(FlowLowering& node) {
  Assembler& code = node.code;
  const auto listen = [&](StateId state) {
    Listening listening;
    listening.state = state;
    node.listen(listening);
    if (node.isRead(0)) node.provide(0, {nameOf(kHeardState, node)});
    if (node.isRead(1)) node.provide(1, {nameOf(kOtherLeaf, node)});
  };
  const Label done = code.label();
  if (node.hasThen()) listen(kNoState);
  for (const ExecPort& port : node.wired()) {
    const Label next = code.label();
    if (node.hasThen()) {
      code.jumpIf({Op::EqualInt, kHeardState, code.integer(port.value)}, false, next);
    } else {
      listen(stateOf(port));
    }
    node.run(port);
    code.jump(done);
    code.bind(next);
  }
  code.bind(done);
}

}  // namespace

void declareStateNodes(Registry& nodes) {
  nodes.family("State machines");

  nodes
      .event("On state entered",
             "Runs the output of each state that a move enters, outermost first, and after each its 'then'. "
             "previous is the move's old leaf. Leaving the state cancels the flow's wait.")
      .on(Trigger::StateEntered)
      .setting("machine", Setting::Machine)
      .output("state", kText)
      .output("previous", kText)
      .execOutputs(PortSource::States)
      .lower(hearMove);

  nodes
      .event("On state exited",
             "Runs the output of each state that a move leaves, innermost first, and after each its 'then'. "
             "next is the move's new leaf.")
      .on(Trigger::StateExited)
      .setting("machine", Setting::Machine)
      .output("state", kText)
      .output("next", kText)
      .execOutputs(PortSource::States)
      .lower(hearMove);

  nodes
      .exec("Set state",
            "Sets a state at once, and then runs its outputs as State branch does. The move is heard when the flow "
            "has ended or waits. A state that is already active is left alone, unless restart is true.")
      .setting("machine", Setting::Machine)
      .stateInput("state")
      .setting("restart", Setting::Literal, kBool)
      .byDefault(false)
      .execOutputs(PortSource::States)
      .withElse()
      .lower(setState);

  nodes
      .exec("State branch",
            "Runs the outputs of the active states, outermost first, or 'else' if none of them is wired.")
      .setting("machine", Setting::Machine)
      .execOutputs(PortSource::States)
      .withElse()
      .lower(branchOnState);

  nodes.pure("State machine", "A machine, to wire into 'machine' inputs.")
      .setting("machine", Setting::Machine)
      .value({kText}, kMachine, {});

  const auto isActive = [](Lowering& node) {
    return node.code.isActive(node.machine(), node.state(), node.machine().leaf.read());
  };
  nodes.pure("In state", "Whether the state is active.")
      .setting("machine", Setting::Machine)
      .setting("state", Setting::State)
      .comparison({kText, kText}, isActive);

  nodes.pure("Current state", "The name of the machine's leaf state; empty in no state.")
      .setting("machine", Setting::Machine)
      .value({kText}, kText, [](Lowering& node) { return Operands{nameOf(node.machine().leaf.read(), node)}; });

  nodes.pure("Time in state", "The seconds since the machine entered its leaf state.")
      .setting("machine", Setting::Machine)
      .value({kText}, kFloat,
             [](Lowering& node) { return Operands{node.code.seconds(node.code.timeIn(node.machine(), kNoState))}; });
}

}  // namespace etho
