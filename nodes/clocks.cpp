// The nodes that read, scale and pause time.
#include "nodes/families.hpp"

namespace etho {
namespace {

auto setClock(bool pauses) {
  return [pauses](FlowLowering& node) {
    node.code.emit(Op::SetClock, {node.read(1)[0]}, {}, static_cast<uint32_t>(node.clock())).mode = pauses ? 1 : 0;
  };
}

}  // namespace

void declareClockNodes(Registry& nodes) {
  nodes.family("Clocks");

  nodes.pure("Time", "The clock of this instance's behavior, in seconds.").value({}, kFloat, [](Lowering& node) {
    return Operands{node.code.seconds(kNow)};
  });

  nodes.exec("Set clock scale", "Sets how fast a clock runs, from 0 to 1000, from the next tick on.")
      .setting("clock", Setting::Clock)
      .byDefault("game")
      .input("scale", kFloat)
      .lower(setClock(false));

  nodes.exec("Pause clock", "Pauses a clock, or lets it run again at the scale that it had.")
      .setting("clock", Setting::Clock)
      .byDefault("game")
      .input("paused", kBool)
      .byDefault(true)
      .lower(setClock(true));

  nodes
      .exec(
          "Set time scale",
          "Sets how fast one instance's time runs, from 0 to 1000, for so many seconds of its clock. 0 is a hit-stop.")
      .input("scale", kFloat)
      .input("seconds", kFloat)
      .ifAbsent("until it is set again")
      .input("instance", kInstance)
      .ifAbsent("self")
      .lower([](FlowLowering& node) {
        const Operand scale = node.read(0)[0];
        const Operand duration = readDuration(node, 1);
        node.code.emit(Op::SetTimeScale, {instanceOrSelf(node, 2), scale, duration});
      });
}

}  // namespace etho
