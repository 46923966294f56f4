// The nodes of variables, lists and texts.
#include <vector>

#include "nodes/families.hpp"

namespace etho {
namespace {

// An instruction that takes the node's inputs after `variable`, and changes that list in place.
auto changeList(Op op, int inputs) {
  return [=](FlowLowering& node) {
    std::vector<Operand> arguments;
    for (int input = 1; input <= inputs; ++input) node.readInto(arguments, input);
    node.code.emit(op, arguments, node.variable()).type = node.variableType();
  };
}

}  // namespace

void declareDataNodes(Registry& nodes) {
  nodes.family("Variables, lists and texts");

  nodes.pure("Get variable", "The value of a variable. An expression can simply name it.")
      .setting("variable", Setting::Variable)
      .value({kText}, kAny, [](Lowering& node) { return Operands(node.variable()); });

  nodes.exec("Set variable", "Sets a variable.")
      .setting("variable", Setting::Variable)
      .input("value", kAny)
      .lower([](FlowLowering& node) { node.store(node.variable(), 1); });

  nodes.exec("List add", "Adds an item at the end of a list variable.")
      .setting("variable", Setting::ListVariable)
      .input("item", kAny)
      .lower(changeList(Op::ListAdd, 1));

  nodes.exec("List set", "Replaces an item of a list variable. Indexes start at 0.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .input("item", kAny)
      .lower(changeList(Op::ListSet, 2));

  nodes.exec("List remove", "Removes an item from a list variable; those after it move up.")
      .setting("variable", Setting::ListVariable)
      .input("index", kInt)
      .lower(changeList(Op::ListRemove, 1));

  nodes.pure("List get", "An item of a list: list[index]. Indexes start at 0.")
      .in("list", "index")
      .value({kAny.list(), kInt}, kAny, [](Lowering& node) {
        const Operand list = node.read(0)[0];
        return node.code.listItem(list, node.read(1)[0], node.type(0));
      });

  nodes.pure("Contains", "Whether a list has an item that equals this one.")
      .in("list", "item")
      .value({kAny.list(), kAny}, kBool, [](Lowering& node) {
        std::vector<Operand> arguments;
        node.readInto(arguments, 0);
        node.readInto(arguments, 1);
        const Places found{node.code.temporary()};
        node.code.emit(Op::Contains, arguments, found).type = node.type(1).list();
        return Operands(found);
      });

  nodes.pure("To text", "A value as Log would print it.").in("value").joins({kAny});

  nodes.exec("Log", "Hands the host one line.").input("message", kAny).lower([](FlowLowering& node) {
    std::vector<Operand> parts;
    const uint32_t format = node.readParts(0, parts);
    node.code.emit(Op::Log, parts, Places(), format);
  });
}

}  // namespace etho
