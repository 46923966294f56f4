// The nodes of variables, and Log.
#include "nodes/families.hpp"

namespace etho {

void declareDataNodes(Registry& nodes) {
  nodes.family("Variables");

  nodes.pure("Get variable", "The value of a variable. An expression can simply name it.")
      .setting("variable", Setting::Variable)
      .value({kText}, kAny, [](Lowering& node) { return node.has(0) ? node.read(0) : Operands(node.variable()); });

  nodes.exec("Set variable", "Sets a variable or, with a path like 'position.x' or 'grid[y][x].hp', a part of one.")
      .setting("variable", Setting::Variable)
      .input("value", kAny)
      .lower([](FlowLowering& node) { node.setVariable(1); });

  nodes.exec("Log", "Hands the host one line.").input("message", kAny).lower([](FlowLowering& node) {
    std::vector<Operand> parts;
    const uint32_t format = node.readParts(0, parts);
    node.code.emit(Op::Log, parts, Places(), format);
  });
}

}  // namespace etho
