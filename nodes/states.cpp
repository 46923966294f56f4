// The nodes of state machines.
#include <algorithm>

#include <map>
#include "nodes/families.hpp"

namespace etho {
namespace {

StateId stateOf(const ExecPort& port) { return static_cast<StateId>(port.value); }

Operand nameOf(Operand state, Lowering& node) {
  return node.code.compute(Op::Pick, {state}, node.machine().stateNames);
}

// An output may move the machine, and the later ones still go by the state that it was in.
Operand keepLeaf(FlowLowering& node, StateId inRegion) {
  const StateTree& tree = *node.machine().tree;
  StateId top = inRegion;
  while (top != kNoState && tree[tree[top].parent].regions.empty()) top = tree[top].parent;
  const Places kept =
      node.flowRegisters({concat("leaf", top != kNoState ? "." : "", tree[top].name), kInt, kNoState, true});
  node.code.copy(kept, {node.machine().leafOf(inRegion).read()});
  return kept[0];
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

// Several regions can each have an active state.
void branchOnRegions(FlowLowering& node) {
  Assembler& code = node.code;
  const Machine& machine = node.machine();
  std::map<uint32_t, Operand> leaves;
  const auto isActive = [&](const ExecPort& port) {
    return code.isActive(machine, stateOf(port), leaves.at((*machine.tree)[stateOf(port)].region));
  };
  for (const ExecPort& port : node.wired()) {
    const auto [entry, isNew] = leaves.try_emplace((*machine.tree)[stateOf(port)].region);
    if (isNew) entry->second = keepLeaf(node, stateOf(port));
  }

  const Label some = code.label();
  const Label done = code.label();
  for (const ExecPort& port : node.wired()) code.jumpIf(isActive(port), true, some);
  node.runElse();
  code.jump(done);
  code.bind(some);
  for (const ExecPort& port : node.wired()) {
    const Label next = code.label();
    code.jumpIf(isActive(port), false, next);
    node.run(port);
    code.bind(next);
  }
  code.bind(done);
}

void branchOnState(FlowLowering& node) {
  const std::span<const ExecPort> ports = node.wired();
  const auto holds = [&](const ExecPort& outer, const ExecPort& inner) {
    return node.machine().tree->contains(stateOf(outer), stateOf(inner));
  };
  const auto isInRegion = [&](const ExecPort& port) { return (*node.machine().tree)[stateOf(port)].region != 0; };
  if (std::any_of(ports.begin(), ports.end(), isInRegion)) return branchOnRegions(node);

  const bool nests = std::adjacent_find(ports.begin(), ports.end(), holds) != ports.end();
  const Operand leaf = nests ? keepLeaf(node, kNoState) : node.machine().leaves[0].read();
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
void hearMove(FlowLowering& node, bool catchesUp) {
  Assembler& code = node.code;
  const auto listen = [&](StateId state) {
    Listening listening;
    listening.state = state;
    listening.catchesUp = catchesUp;
    node.listen(listening);
    node.provideState(0, kHeardState);
    node.provideState(1, kOtherLeaf);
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
             "previous is the move's old leaf. Leaving the state cancels the flow's wait. With catch_up, an instance "
             "that is spawned also hears the states that a global machine is in.")
      .on(Trigger::StateEntered)
      .setting("machine", Setting::Machine)
      .setting("catch_up", Setting::Literal, kBool)
      .byDefault(false)
      .stateOutput("state")
      .stateOutput("previous")
      .execOutputs(PortSource::States)
      .lower([](FlowLowering& node) { hearMove(node, node.literal(1)->asBool()); });

  nodes
      .event("On state exited",
             "Runs the output of each state that a move leaves, innermost first, and after each its 'then'. "
             "next is the move's new leaf.")
      .on(Trigger::StateExited)
      .setting("machine", Setting::Machine)
      .stateOutput("state")
      .stateOutput("next")
      .execOutputs(PortSource::States)
      .lower([](FlowLowering& node) { hearMove(node, false); });

  nodes
      .event("On state update",
             "Runs in each tick, as On update does, the outputs of the active states, outermost first.")
      .on(Trigger::Turn)
      .setting("machine", Setting::Machine)
      .output("dt", kFloat)
      .execOutputs(PortSource::States)
      .lower([](FlowLowering& node) {
        node.listen({});
        node.provide(0, {kDeltaTime});
        branchOnState(node);
      });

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
      .mark(&NodeType::onlySteers)
      .lower(branchOnState);

  nodes.pure("State machine", "A machine, to wire into 'machine' inputs.")
      .setting("machine", Setting::Machine)
      .value({kText}, kMachine, {});

  const auto isActive = [](Lowering& node) { return node.code.isActive(node.machine(), node.state()); };
  nodes.pure("In state", "Whether the state is active.")
      .setting("machine", Setting::Machine)
      .setting("state", Setting::State)
      .comparison({kText, kText}, isActive);

  nodes.pure("Current state", "The name of the leaf state of the machine, or of one of its regions; empty in no state.")
      .setting("machine", Setting::Machine)
      .setting("region", Setting::Region)
      .ifAbsent("the machine itself")
      .value({kText, kText}, kText,
             [](Lowering& node) { return Operands{nameOf(node.machine().leafOf(node.state()).read(), node)}; });

  nodes
      .pure("Time in state",
            "The seconds since the machine entered its leaf state, or this state; 0 if that is not active.")
      .setting("machine", Setting::Machine)
      .setting("state", Setting::State)
      .ifAbsent("the leaf")
      .value({kText, kText}, kFloat, [](Lowering& node) {
        Assembler& code = node.code;
        const Operand time = code.timeIn(node.machine(), node.state());
        if (node.state() == kNoState) return Operands{code.seconds(time)};
        return Operands{code.seconds(
            code.compute(Op::MultiplyInt, {time, code.compute(code.isActive(node.machine(), node.state()))}))};
      });
}

}  // namespace etho
