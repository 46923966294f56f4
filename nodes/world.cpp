// The nodes of instances and messages.
#include <vector>

#include "nodes/families.hpp"

namespace etho {
namespace {

Operands keepIfOfBehavior(Lowering& node) {
  Assembler& code = node.code;
  const Operand instance = node.read(0)[0];
  const Operand behavior = code.compute(Op::ShiftInt, {instance, code.integer(Instance::kSerialBits)});
  const Operand fits = code.compute({Op::EqualInt, behavior, code.integer(static_cast<int64_t>(node.behavior()))});
  return {code.compute(Op::And, {instance, code.compute(Op::NegateInt, {fits})})};
}

void post(FlowLowering& node, Op op, std::vector<Operand> arguments) {
  const uint32_t event = node.readEventArguments(arguments);
  node.code.emit(op, arguments, Places(), event);
}

}  // namespace

void declareWorldNodes(Registry& nodes) {
  nodes.family("Instances and events");

  nodes
      .exec("Send event",
            "Sends an event to one instance, which hears it at the end of the phase. Parameters that 'with' leaves "
            "out take their defaults.")
      .setting("event", Setting::Event)
      .input("to", kInstance)
      .ifAbsent("self")
      .with(PortSource::EventParameters)
      .lower([](FlowLowering& node) { post(node, Op::Send, {instanceOrSelf(node, 1)}); });

  nodes.exec("Broadcast event", "Sends an event to every instance.")
      .setting("event", Setting::Event)
      .with(PortSource::EventParameters)
      .lower([](FlowLowering& node) { post(node, Op::Broadcast, {}); });

  nodes.exec("Spawn", "Creates an instance, with local variables that 'with' sets. It starts at the end of the phase.")
      .setting("behavior", Setting::Behavior)
      .with(PortSource::BehaviorVariables)
      .output("instance", kAny)
      .lower([](FlowLowering& node) {
        std::vector<Operand> arguments;
        const uint32_t plan = node.readSpawnArguments(arguments);
        node.code.emit(Op::Spawn, arguments, node.output(0), plan);
      });

  nodes
      .exec("Destroy",
            "Destroys an instance at once, and cancels its waits. Its On destroy runs at the end of the phase.")
      .input("instance", kInstance)
      .ifAbsent("self")
      .lower([](FlowLowering& node) { node.code.emit(Op::Destroy, {instanceOrSelf(node, 0)}); });

  nodes.pure("Self", "The instance that is running.")
      .mark(&NodeType::ofOwnBehavior)
      .value({}, kAny, [](Lowering& /*node*/) { return Operands{kSelf}; });

  nodes.pure("Exists", "Whether the instance is neither none nor destroyed.")
      .in("instance")
      .value({kInstance}, kBool,
             [](Lowering& node) { return Operands{node.code.compute(Op::Exists, {node.read(0)[0]})}; });

  nodes.pure("As", "The instance as one of this behavior, whose public variables can be read; none if it is not one.")
      .in("instance")
      .setting("behavior", Setting::Behavior)
      .value({kInstance, kText}, kAny, keepIfOfBehavior);

  nodes.pure("Instances of", "The instances of a behavior that exist, in the order created.")
      .setting("behavior", Setting::Behavior)
      .value({kText}, kAny.list(), [](Lowering& node) {
        const Place list = node.owner();
        node.code.emit(Op::InstancesOf, {}, {list}, static_cast<uint32_t>(node.behavior()));
        return Operands{list};
      });
}

}  // namespace etho
