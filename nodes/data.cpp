// The nodes of variables, and Log.
#include "nodes/families.hpp"

namespace etho {

void declareDataNodes(Registry& nodes) {
  nodes.family("Variables");

  nodes.pure("Get variable", "The value of a variable. An expression can simply name it.")
      .setting("variable", Setting::Variable)
      .value({kText}, kAny, [](Lowering& node) { return Operands(node.variable()); });

  nodes.exec("Set variable", "Sets a variable or, with a name like 'stats.hp' or 'position.x', a part of one.")
      .setting("variable", Setting::Variable)
      .input("value", kAny)
      .lower([](FlowLowering& node) { node.store(node.variable(), 1); });

  nodes.exec("Log", "Hands the host one line.").input("message", kAny).lower([](FlowLowering& node) {
    std::vector<Operand> parts;
    const uint32_t format = node.readParts(0, parts);
    node.code.emit(Op::Log, parts, Places(), format);
  });
}

}  // namespace etho
