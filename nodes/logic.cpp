// Comparisons and conditions.
#include <string_view>
#include <vector>

#include "nodes/families.hpp"

namespace etho {
namespace {

// The tests that all hold if two values are equal. Recurses as deep as structs are nested.
void addEqualityTests(Type type, const Operands& a, const Operands& b, Assembler& code, std::vector<Test>& tests) {
  if (type.isStruct()) {
    for (const Field& field : type.fields())
      addEqualityTests(field.type, a.part(field.offset, field.type), b.part(field.offset, field.type), code, tests);
  } else if (type.isReference()) {
    tests.push_back({Op::LessInt, code.integer(0), code.compute(Op::Equal, {a[0], b[0]}, 0, type)});
  } else {
    const Op op = type == kFloat || type.isVector() ? Op::EqualFloat : Op::EqualInt;
    for (size_t i = 0; i < a.size(); ++i) tests.push_back({op, code.component(a, type, i), code.component(b, type, i)});
  }
}

std::vector<Test> equalityTests(Lowering& node) {
  const Operands a = node.read(0);
  std::vector<Test> tests;
  addEqualityTests(node.type(0), a, node.read(1), node.code, tests);
  return tests;
}

void declareEquality(NodeDeclaration declaration, bool equal) {
  const auto jump = [equal](Lowering& node, bool outcome, Label label) {
    const std::vector<Test> tests = equalityTests(node);
    const Label differ = outcome == equal && tests.size() > 1 ? node.code.label() : label;
    for (size_t i = 0; i + 1 < tests.size(); ++i) node.code.jumpIf(tests[i], false, differ);
    node.code.jumpIf(tests.back(), outcome == equal, label);
    if (differ != label) node.code.bind(differ);
  };
  const auto value = [equal](Lowering& node) {
    const std::vector<Test> tests = equalityTests(node);
    Operand all = node.code.compute(tests[0]);
    for (size_t i = 1; i < tests.size(); ++i) all = node.code.compute(Op::And, {all, node.code.compute(tests[i])});
    return Operands{equal ? all : node.code.compute(Op::Not, {all})};
  };
  declaration.in("a", "b").test({kAny, kAny}, jump, value);
}

template <class CompareTexts>
void declareOrder(NodeDeclaration declaration, Op ints, Op floats, bool reversed, CompareTexts compareTexts) {
  const auto compare = [reversed](Op op) {
    return [=](Lowering& node) {
      const Operand a = node.read(0)[0];
      const Operand b = node.read(1)[0];
      return reversed ? Test{op, b, a} : Test{op, a, b};
    };
  };
  declaration.in("a", "b")
      .comparison({kInt, kInt}, compare(ints))
      .comparison({kFloat, kFloat}, compare(floats))
      .touchesNothing()
      .run(compareTexts);
}

// `decisive` is the value of `a` that settles the answer.
auto shortCircuit(bool decisive) {
  return [decisive](Lowering& node, bool outcome, Label label) {
    const Label settled = outcome == decisive ? label : node.code.label();
    node.jumpIf(0, decisive, settled);
    node.jumpIf(1, outcome, label);
    if (settled != label) node.code.bind(settled);
  };
}

// `take(input)` writes the code for the input that is chosen.
void chooseInput(Lowering& node, auto take) {
  const Label otherwise = node.code.label();
  const Label done = node.code.label();
  node.jumpIf(0, false, otherwise);
  take(1);
  node.code.jump(done);
  node.code.bind(otherwise);
  take(2);
  node.code.bind(done);
}

Operands select(Lowering& node) {
  const Places result = node.code.temporaries(node.type(1));
  chooseInput(node, [&](int input) { node.code.copy(result, node.read(input)); });
  return result;
}

}  // namespace

void declareLogicNodes(Registry& nodes) {
  using Text = std::string_view;
  nodes.family("Logic");

  declareEquality(nodes.pure("Equal", "a == b, for any one type. nan differs from itself."), true);
  declareEquality(nodes.pure("Not equal", "a != b, for any one type."), false);

  declareOrder(nodes.pure("Less", "a < b. Texts are ordered by their bytes."), Op::LessInt, Op::LessFloat, false,
               [](Text a, Text b) { return a < b; });
  declareOrder(nodes.pure("Less or equal", "a <= b."), Op::LessEqualInt, Op::LessEqualFloat, false,
               [](Text a, Text b) { return a <= b; });
  declareOrder(nodes.pure("Greater", "a > b."), Op::LessInt, Op::LessFloat, true, [](Text a, Text b) { return a > b; });
  declareOrder(nodes.pure("Greater or equal", "a >= b."), Op::LessEqualInt, Op::LessEqualFloat, true,
               [](Text a, Text b) { return a >= b; });

  nodes.pure("And", "a and b. b is read only if a is true.")
      .in("a", "b")
      .test({kBool, kBool}, shortCircuit(false))
      .lazily();
  nodes.pure("Or", "a or b. b is read only if a is false.")
      .in("a", "b")
      .test({kBool, kBool}, shortCircuit(true))
      .lazily();

  nodes.pure("Not", "not value.")
      .in("value")
      .test(
          {kBool}, [](Lowering& node, bool outcome, Label label) { node.jumpIf(0, !outcome, label); },
          [](Lowering& node) { return Operands{node.code.compute(Op::Not, {node.read(0)[0]})}; });

  nodes.pure("Select", "a if the condition is true, else b. The other is not read.")
      .in("condition", "a", "b")
      .value({kBool, kAny, kAny}, kAny, select)
      .orInto([](Lowering& node, const Places& to) { chooseInput(node, [&](int input) { node.store(to, input); }); })
      .lazily();
}

}  // namespace etho
