// The nodes that steer a flow.
#include "nodes/families.hpp"
#include "nodes/maps.hpp"

namespace etho {
namespace {

void branch(FlowLowering& node) {
  const Label otherwise = node.code.label();
  const Label done = node.code.label();
  node.jumpIf(0, false, otherwise);
  node.run("true");
  node.code.jump(done);
  node.code.bind(otherwise);
  node.run("false");
  node.code.bind(done);
}

// Runs the port that is named like the value and goes to `done`, or goes to `none`.
void chooseAmong(FlowLowering& node, std::span<const ExecPort> ports, Operand value, Label done, Label none) {
  constexpr size_t kLongestChain = 4;
  Assembler& code = node.code;
  if (node.type(0) == kInt && ports.size() > kLongestChain) {
    const Label upper = code.label();
    code.jumpIf({Op::LessInt, value, code.integer(ports[ports.size() / 2].value)}, false, upper);
    chooseAmong(node, ports.first(ports.size() / 2), value, done, none);
    code.bind(upper);
    return chooseAmong(node, ports.subspan(ports.size() / 2), value, done, none);
  }
  for (const ExecPort& port : ports) {
    const Label next = code.label();
    if (node.type(0) == kInt) {
      code.jumpIf({Op::EqualInt, value, code.integer(port.value)}, false, next);
    } else {
      code.jumpIf(code.compute(Op::Equal, {value, code.constant(std::string(port.name))[0]}, 0, kText), false, next);
    }
    node.run(port);
    code.jump(done);
    code.bind(next);
  }
  code.jump(none);
}

void switchOnValue(FlowLowering& node) {
  const Label none = node.code.label();
  const Label done = node.code.label();
  chooseAmong(node, node.wired(), node.read(0)[0], done, none);
  node.code.bind(none);
  node.runElse();
  node.code.bind(done);
}

// Runs `body` for each index from `from` up to `to`. The index output keeps the value of the last pass.
template <class BeginPass>
void count(FlowLowering& node, Operand from, Operand to, int indexOutput, BeginPass beginPass) {
  Assembler& code = node.code;
  const Place index = (node.isRead(indexOutput) ? node.output(indexOutput) : node.flowRegisters({"index"}))[0];
  const Label pass = code.label();
  const Label done = code.label();
  if (!to.in(Space::Constant) || node.leadsToWait()) {  // An edit may change a constant meanwhile.
    const Places end = node.flowRegisters({"end"});
    code.copy(end, {to});
    to = end[0];
  }
  code.jumpIf({Op::LessInt, from, to}, false, done);
  code.copy({index}, {from});
  code.bind(pass);
  code.emit(Op::Step);
  beginPass(index);
  node.runLoopBody("body", done);
  code.emit(Op::Next, {index, to}, {index}, static_cast<uint32_t>(pass));
  code.bind(done);
}

void forRange(FlowLowering& node) {
  const Operand from = node.read(0)[0];
  count(node, from, node.read(1)[0], 0, [](Operand /*index*/) {});
}

void forEach(FlowLowering& node) {
  Assembler& code = node.code;
  const Type type = node.type(0);
  const Places list = node.flowRegisters({"list", type});
  node.store(list, 0);
  count(node, code.integer(0), code.compute(Op::Length, {list[0]}), 1, [&](Operand index) {
    if (node.isRead(0)) code.assign(node.output(0), code.listItem(list[0], index, type), type.item());
  });
  code.emit(Op::Drop, {}, {list[0]});  // So that the variable is not copied when it is next changed.
}

void forEachEntry(FlowLowering& node) {
  Assembler& code = node.code;
  const Type type = node.type(0);
  const Operands map = node.read(0);
  const std::array procedures = {Procedure{"Keys", listKeys}, Procedure{"Values", listValues}};
  std::array<Places, 2> lists;
  for (int part = 0; part < 2; ++part) {
    if (!node.isRead(part)) continue;
    lists[part] = node.flowRegisters({part == 0 ? "keys" : "values", type.fields()[part].type.list()});
    code.emit(Op::Drop, {}, {lists[part][0]});
    code.run(Op::Build, procedures[part], map, lists[part], type);
  }
  count(node, code.integer(0), code.compute(Op::Length, {map[0]}), 2, [&](Operand index) {
    for (int part = 0; part < 2; ++part) {
      if (node.isRead(part)) node.provide(part, code.listItem(lists[part][0], index, type.fields()[part].type.list()));
    }
  });
}

void whileTrue(FlowLowering& node) {
  const Label test = node.code.label();
  const Label done = node.code.label();
  node.code.bind(test);
  node.jumpIf(0, false, done);
  node.code.emit(Op::Step);
  node.runLoopBody("body", done);
  node.code.jump(test);
  node.code.bind(done);
}

void forget(FlowLowering& node) { node.code.copy({node.memory()}, {node.code.integer(0)}); }
void flip(FlowLowering& node, Place memory) { node.code.emit(Op::Not, {memory}, {memory}); }

// It says whether the gate differs from how it began.
Place gateMemory(FlowLowering& node) { return node.memory(node.literal(0)->asBool()); }
Operand gateMemoryWhen(FlowLowering& node, bool open) {
  return node.code.integer(node.literal(0)->asBool() == open ? 0 : 1);
}

auto setGate(bool open) {
  return [open](FlowLowering& node) { node.code.copy({gateMemory(node)}, {gateMemoryWhen(node, open)}); };
}

void cooldown(FlowLowering& node) {
  Assembler& code = node.code;
  const Place readyAt = node.timestamp();
  const Label cooling = code.label();
  const Label done = code.label();
  const Operand duration = readDuration(node, 0);
  const Operand left = code.compute(Op::MaxInt, {code.compute(Op::SubtractInt, {readyAt, kNow}), code.integer(0)});
  node.provide(0, {code.seconds(left)});
  code.jumpIf(left, true, cooling);
  code.emit(Op::AddInt, {kNow, duration}, {readyAt});  // It may wrap, which the difference above undoes.
  node.run("ready");
  code.jump(done);
  code.bind(cooling);
  node.runElse();
  code.bind(done);
}

void doOnce(FlowLowering& node) {
  const Label done = node.code.label();
  node.code.jumpIf(node.memory(), true, done);
  node.code.copy({node.memory()}, {node.code.integer(1)});
  node.run("first");
  node.code.bind(done);
}

}  // namespace

void declareFlowNodes(Registry& nodes) {
  nodes.family("Flow");

  nodes.exec("Branch", "Runs 'true' or 'false'.")
      .input("condition", kBool)
      .execOutput("true")
      .execOutput("false")
      .mark(&NodeType::onlySteers)
      .lower(branch);

  nodes.exec("Switch", "Runs the output that is named like the value, or 'else'.")
      .in("value")
      .accepts({kInt})
      .accepts({kText})
      .execOutputs(PortSource::Values)
      .withElse()
      .mark(&NodeType::onlySteers)
      .lower(switchOnValue);

  nodes.exec("Sequence", "Runs its outputs, which are named like ints, from the lowest up; each to its end.")
      .execOutputs(PortSource::Numbers)
      .mark(&NodeType::onlySteers)
      .lower([](FlowLowering& node) {
        for (const ExecPort& output : node.wired()) node.run(output);
      });

  nodes.exec("For", "Runs 'body' for each int from 'from' up to, not including, 'to'. Both are read once.")
      .input("from", kInt)
      .byDefault(0)
      .input("to", kInt)
      .output("index", kInt)
      .loopOutput("body")
      .mark(&NodeType::onlySteers)
      .lower(forRange);

  nodes.exec("For each", "Runs 'body' for each item of the list as it was at the start.")
      .input("list", kAny.list())
      .output("item", kAny)
      .output("index", kInt)
      .loopOutput("body")
      .mark(&NodeType::onlySteers)
      .lower(forEach);

  nodes.exec("For each entry", "Runs 'body' for each key of the map as it was at the start, in the order added.")
      .input("map", kAnyMap)
      .output("key", kMapKey)
      .output("value", kMapValue)
      .output("index", kInt)
      .loopOutput("body")
      .mark(&NodeType::onlySteers)
      .lower(forEachEntry);

  nodes.exec("While", "Runs 'body' for as long as the condition, read before each pass, is true.")
      .input("condition", kBool)
      .loopOutput("body")
      .mark(&NodeType::onlySteers)
      .lower(whileTrue);

  nodes.exec("Break", "Leaves the innermost loop, whose 'then' runs. Outside a loop it ends the call or the flow.")
      .breaksLoop()
      .mark(&NodeType::onlySteers)
      .lower([](FlowLowering& node) { node.breakOut(); });

  nodes.exec("Do once", "Runs 'first' the first time for this instance. The entry 'reset' arms it again.")
      .execOutput("first")
      .sideEntry("reset", forget)
      .lower(doOnce);

  nodes
      .exec("Gate",
            "Runs 'pass' if it is open for this instance, or 'else'. The entries 'open', 'close' and 'toggle' change "
            "that.")
      .setting("open", Setting::Literal, kBool)
      .byDefault(true)
      .execOutput("pass")
      .withElse()
      .sideEntry("open", setGate(true))
      .sideEntry("close", setGate(false))
      .sideEntry("toggle", [](FlowLowering& node) { flip(node, gateMemory(node)); })
      .lower([](FlowLowering& node) {
        runEither(node, {Op::EqualInt, gateMemory(node), gateMemoryWhen(node, true)}, "pass", "");
      });

  nodes.exec("Flip flop", "Runs 'a' and 'b' by turns for this instance. After the entry 'reset', 'a' is next.")
      .output("is_a", kBool)
      .execOutput("a")
      .execOutput("b")
      .sideEntry("reset", forget)
      .lower([](FlowLowering& node) {
        flip(node, node.memory());
        node.provide(0, {node.memory()});
        runEither(node, {Op::EqualInt, node.memory(), node.code.integer(1)}, "a", "b");
      });

  nodes
      .exec("Cooldown",
            "Runs 'ready', and then for so many seconds only 'else', for this instance. The entry 'reset' ends that "
            "early.")
      .input("seconds", kFloat)
      .output("remaining", kFloat)
      .execOutput("ready")
      .withElse()
      .sideEntry("reset", [](FlowLowering& node) { node.code.copy({node.timestamp()}, {kNow}); })
      .lower(cooldown);

  nodes
      .exec("Return",
            "Ends the function, from inside any loop, and sets the outputs that 'with' names. Elsewhere it ends the "
            "call or the flow.")
      .with(PortSource::FunctionOutputs)
      .mark(&NodeType::returns)
      .mark(&NodeType::onlySteers)
      .lower([](FlowLowering& node) { node.returnFromCall(); });

  nodes
      .exec("Run behavior",
            "Runs a behavior's On start nodes as part of this flow, with fresh variables that 'with' sets. "
            "The data outputs are those variables as the call left them.")
      .setting("behavior", Setting::Behavior)
      .callsBehavior()
      .lower([](FlowLowering& node) { node.call(); });
}

}  // namespace etho
