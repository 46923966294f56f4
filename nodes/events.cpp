// The nodes that start flows, but for those of state machines.
#include "nodes/families.hpp"

namespace etho {
namespace {

void listenPlainly(FlowLowering& node) { node.listen({}); }

auto listenFor(Operand output) {
  return [output](FlowLowering& node) {
    node.listen({});
    node.provide(0, {output});
  };
}

void declareKeyEvent(NodeDeclaration declaration) {
  declaration.setting("key", Setting::Literal).ifAbsent("any key").output("key", kText).lower([](FlowLowering& node) {
    Listening listening;
    if (node.has(0)) listening.key = node.literal(0)->asText();
    node.listen(listening);
    node.provide(0, {kKey});
  });
}

}  // namespace

void declareEventNodes(Registry& nodes) {
  nodes.family("Events");

  nodes.event("On start", "Runs once when the instance starts, and each time that Run behavior calls this behavior.")
      .on(Trigger::Start)
      .lower(listenPlainly);

  nodes.event("On destroy", "Runs at the end of a destroyed instance, before its machines leave their states.")
      .on(Trigger::Destroy)
      .lower(listenPlainly);

  nodes.event("On update", "Runs in each tick, after the instance's polled transitions. dt is in seconds.")
      .on(Trigger::Turn)
      .output("dt", kFloat)
      .lower(listenFor(kDeltaTime));

  nodes.event("On fixed update", "Runs in each fixed tick, which leaves the clock alone. dt is in seconds.")
      .on(Trigger::FixedUpdate)
      .output("dt", kFloat)
      .lower(listenFor(kDeltaTime));

  declareKeyEvent(nodes.event("On key down", "Runs when a key is pressed. Case does not count.").on(Trigger::KeyDown));
  declareKeyEvent(nodes.event("On key up", "Runs when a key is released. Case does not count.").on(Trigger::KeyUp));

  nodes.event("On timer", "Runs each time that this many seconds have passed, counted from the instance's start.")
      .on(Trigger::Timer)
      .setting("seconds", Setting::Period, kFloat)
      .setting("repeat", Setting::Literal, kBool)
      .byDefault(true)
      .lower([](FlowLowering& node) {
        Listening listening;
        listening.period = toDuration(node.literal(0)->asFloat());
        listening.repeats = node.literal(1)->asBool();
        node.listen(listening);
      });

  nodes.event("On collision enter", "Runs for both instances when the host says that they touch.")
      .on(Trigger::CollisionEnter)
      .output("other", kInstance)
      .lower(listenFor(kOther));

  nodes.event("On collision exit", "Runs for both instances when the host says that they have parted.")
      .on(Trigger::CollisionExit)
      .output("other", kInstance)
      .lower(listenFor(kOther));

  nodes
      .event("On event",
             "Runs when a custom event is sent to this instance, or broadcast. sender is none if the host sent it.")
      .on(Trigger::Event)
      .setting("event", Setting::Event)
      .output("sender", kInstance)
      .outputs(PortSource::EventParameters)
      .lower([](FlowLowering& node) {
        node.listen({});
        node.provideEvent(true);
      });

  nodes.event("On call", "Begins a function.").on(Trigger::Call).lower(listenPlainly);
}

}  // namespace etho
