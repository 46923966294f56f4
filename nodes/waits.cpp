// The nodes at which a flow waits.
#include "nodes/easing.hpp"
#include "nodes/families.hpp"
#include "runtime/value/rotation.hpp"

namespace etho {
namespace {

constexpr const char* kBusyHelp =
    " If the instance has a flow waiting here already, busy says whether both go on, the new one is ignored, or it "
    "restarts in the old one's place.";

NodeDeclaration withBusy(NodeDeclaration node) {
  return node.choice("busy", {"overlap", "ignore", "restart"}).byDefault("overlap").mark(&NodeType::canBeBusy);
}

void settleBusy(FlowLowering& node, int input) {
  const std::string& choice = node.literal(input)->asText();
  if (choice == "restart") node.code.emit(Op::Busy);
  if (choice != "ignore") return;
  const Label free = node.code.label();
  node.code.jumpIf(node.code.compute(Op::Busy, {}), false, free);
  node.skipThen();
  node.code.bind(free);
}

void delay(FlowLowering& node) {
  const Operand seconds = node.read(0)[0];
  settleBusy(node, 1);
  node.wait(WaitMode::Seconds, {seconds});
}

void waitUntil(FlowLowering& node) {
  Assembler& code = node.code;
  const Label test = code.label();
  const Label met = code.label();
  const Label done = code.label();
  const Places left = node.has(1) ? node.flowRegisters({"left", kInt, toSlot(kNever)}) : Places();
  if (node.has(1)) code.copy(left, {readDuration(node, 1)});
  node.endReading();

  code.bind(test);
  node.jumpIf(0, true, met);
  if (node.has(1)) {
    const Label inTime = code.label();
    code.jumpIf({Op::LessInt, code.integer(0), left[0]}, true, inTime);
    node.run("timeout");
    code.jump(done);
    code.bind(inTime);
  }
  node.wait(WaitMode::Tick);
  if (node.has(1)) code.emit(Op::SubtractInt, {left[0], kElapsed}, {left[0]});
  code.jump(test);

  code.bind(met);
  node.run("met");
  code.bind(done);
}

void waitForEvent(FlowLowering& node) {
  Assembler& code = node.code;
  const Label late = code.label();
  const Label done = code.label();
  const Operand seconds = node.has(1) ? node.read(1)[0] : code.number(std::numeric_limits<double>::infinity());
  node.wait(WaitMode::Event, {seconds, code.integer(&node.event() - code.program().events.data())});
  code.jumpIf(kHeardInTime, false, late);
  node.provideEvent(true);
  node.run("heard");
  code.jump(done);
  code.bind(late);
  node.provideEvent(false);
  node.run("timeout");
  code.bind(done);
}

Operands blend(Lowering& node, const Operands& from, const Operands& to, Operand share) {
  Assembler& code = node.code;
  if (node.type(0) == kQuat) {
    static const Kernel kSlerp = pureKernel("Slerp", [](Quat a, Quat b, double t) { return slerp(a, b, t); });
    Operands arguments = from;
    arguments.add(to);
    arguments.add(share);
    return callKernel(node, kSlerp, arguments);
  }
  Operands value;
  for (size_t i = 0; i < from.size(); ++i) {
    const Operand way = code.compute(Op::SubtractFloat, {to[i], from[i]});
    value.add(code.compute(Op::AddFloat, {from[i], code.compute(Op::MultiplyFloat, {way, share})}));
  }
  return value;
}

void tween(FlowLowering& node) {
  Assembler& code = node.code;
  const auto keep = [&](const Progress& progress, const Operands& value) {
    if (std::all_of(value.begin(), value.end(), [](Operand slot) { return slot.in(Space::Constant); })) {
      node.noteProgress(progress, value);
      return value;
    }
    const Places kept = node.flowRegisters(progress);
    code.copy(kept, value);
    return Operands(kept);
  };
  const Operands from = keep({"from", node.type(0)}, node.read(0));
  const Operands to = keep({"to", node.type(0)}, node.read(1));
  const Operand length = keep({"length"}, {readDuration(node, 2)})[0];
  const Place elapsed = node.flowRegisters({"elapsed"})[0];
  settleBusy(node, 4);
  code.copy({elapsed}, {code.integer(0)});
  node.endReading();

  const Label pass = code.label();
  const Label last = code.label();
  const Label body = code.label();
  const Label done = code.label();
  code.bind(pass);
  code.emit(Op::Step);
  code.jumpIf({Op::LessInt, elapsed, length}, false, last);
  const Operand t =
      code.compute(Op::DivideFloat, {code.compute(Op::ToFloat, {elapsed}), code.compute(Op::ToFloat, {length})});
  node.provide(0, blend(node, from, to, ease(node, node.literal(3)->asText(), t)));
  code.jump(body);
  code.bind(last);
  node.provide(0, to);

  code.bind(body);
  node.runLoopBody("body", done);
  code.jumpIf({Op::LessInt, elapsed, length}, false, done);
  node.wait(WaitMode::Tick);
  code.emit(Op::AddInt, {elapsed, kElapsed}, {elapsed});
  code.jump(pass);
  code.bind(done);
}

}  // namespace

void declareWaitNodes(Registry& nodes) {
  nodes.family("Waits");

  withBusy(
      nodes.exec("Delay", concat("Makes the whole flow wait, loops included.", kBusyHelp)).input("seconds", kFloat))
      .waits()
      .lower(delay);

  nodes
      .exec("Wait until",
            "Reads the condition now and then once a tick, and runs 'met' when it is true, or 'timeout' once that many "
            "seconds have passed.")
      .input("condition", kBool)
      .input("timeout", kFloat)
      .ifAbsent("never")
      .execOutput("met")
      .execOutput("timeout")
      .waits()
      .lower(waitUntil);

  nodes
      .exec("Wait for event",
            "Runs 'heard' when this instance next hears the event, or 'timeout' once that many seconds have passed.")
      .setting("event", Setting::Event)
      .input("timeout", kFloat)
      .ifAbsent("never")
      .output("sender", kInstance)
      .outputs(PortSource::EventParameters)
      .execOutput("heard")
      .execOutput("timeout")
      .waits()
      .lower(waitForEvent);

  withBusy(nodes
               .exec("Tween", concat("Runs 'body' now and then once a tick, with a value that goes from 'from' to "
                                     "exactly 'to' in so many seconds.",
                                     kBusyHelp))
               .in("from", "to")
               .input("seconds", kFloat)
               .choice("ease", easingNames())
               .byDefault("linear"))
      .output("value", kAny)
      .loopOutput("body")
      .accepts({kFloat, kFloat, kFloat, kText, kText})
      .accepts({kVec2, kVec2, kFloat, kText, kText})
      .accepts({kVec3, kVec3, kFloat, kText, kText})
      .accepts({kColor, kColor, kFloat, kText, kText})
      .accepts({kQuat, kQuat, kFloat, kText, kText})
      .waits()
      .lower(tween);

  nodes
      .exec("Fork",
            "Begins each output as a branch, by name; each runs until it ends or waits. 'then' runs when all have "
            "ended or, with \"until\": \"first\", when one has, which cancels the others.")
      .choice("until", {"all", "first"})
      .byDefault("all")
      .execOutputs(PortSource::Branches)
      .waits()
      .lower([](FlowLowering& node) { node.fork(node.literal(0)->asText() == "first"); });
}

}  // namespace etho
