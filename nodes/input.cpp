// The nodes of actions, axes and held keys.
#include "nodes/families.hpp"

namespace etho {
namespace {

void useAction(FlowLowering& node) {
  Assembler& code = node.code;
  const Label none = code.label();
  const Label done = code.label();
  code.jumpUnlessBuffered(node.press(), readDuration(node, 1), none);
  code.copy({node.press().unused}, {code.integer(0)});
  node.run("used");
  code.jump(done);
  code.bind(none);
  node.runElse();
  code.bind(done);
}

}  // namespace

void declareInputNodes(Registry& nodes) {
  nodes.family("Input");
  const auto listen = [](FlowLowering& node) { node.listen({}); };

  nodes.event("On action pressed", "Runs when the first of an action's keys goes down, or the host presses the action.")
      .on(Trigger::ActionDown)
      .setting("action", Setting::Action)
      .lower(listen);
  nodes.event("On action released", "Runs when nothing holds an action down any more.")
      .on(Trigger::ActionUp)
      .setting("action", Setting::Action)
      .lower(listen);

  nodes
      .exec("Use action",
            "Runs 'used' if the action was pressed within so many seconds and this instance has not used that press "
            "yet, or 'else'.")
      .setting("action", Setting::Action)
      .input("within", kFloat)
      .byDefault(0.2)
      .execOutput("used")
      .withElse()
      .lower(useAction);

  nodes.pure("Action held", "Whether an action is down.")
      .setting("action", Setting::Action)
      .value({kText}, kBool, [](Lowering& node) { return Operands{node.code.program().actions[node.action()].value}; });

  nodes.pure("Axis", "The value of an axis, from -1 to 1.")
      .setting("axis", Setting::Axis)
      .value({kText}, kFloat, [](Lowering& node) { return Operands{node.code.program().axes[node.axis()].value}; });

  nodes.pure("Key held", "Whether a key is down. Case does not count.")
      .setting("key", Setting::Literal)
      .value({kText}, kBool, [](Lowering& node) { return Operands{node.code.keyHeld(node.literal(0)->asText())}; });
}

}  // namespace etho
