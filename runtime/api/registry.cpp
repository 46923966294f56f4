#include "runtime/api/registry.hpp"

#include <algorithm>

#include "runtime/api/lowering.hpp"
#include "schema/names.hpp"

namespace etho {

NodeDeclaration& NodeDeclaration::input(std::string name, Type type) {
  Input& added = type_.inputs.emplace_back();
  added.name = std::move(name);
  added.type = type;
  return *this;
}

NodeDeclaration& NodeDeclaration::setting(std::string name, Setting setting, Type type) {
  input(std::move(name), type);
  type_.inputs.back().setting = setting;
  return *this;
}

NodeDeclaration& NodeDeclaration::choice(std::string name, std::vector<std::string> choices) {
  setting(std::move(name), Setting::Choice);
  type_.inputs.back().choices = std::move(choices);
  return *this;
}

Input& NodeDeclaration::lastInput() {
  if (!type_.inputs.empty()) return type_.inputs.back();
  type_.problem = "a default follows the input that it is for";
  return type_.inputs.emplace_back();
}

NodeDeclaration& NodeDeclaration::byDefault(Value value) {
  lastInput().fallback = std::move(value);
  return *this;
}

NodeDeclaration& NodeDeclaration::ifAbsent(std::string meaning) {
  lastInput().absentMeans = std::move(meaning);
  return *this;
}

NodeDeclaration& NodeDeclaration::stateInput(std::string name) {
  input(std::move(name), kText).ifAbsent("the state of the exec input");
  type_.inputs.back().namesState = true;
  type_.stateEntries = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::with(PortSource source) {
  type_.with = source;
  return *this;
}

NodeDeclaration& NodeDeclaration::output(std::string name, Type type) {
  if (!type_.overloads.empty() && type_.kind != NodeKind::Event) type_.problem = "name its outputs before run()";
  type_.outputs.push_back({std::move(name), type});
  return *this;
}

NodeDeclaration& NodeDeclaration::stateOutput(std::string name) {
  type_.outputs.push_back({std::move(name), kText, true});
  return *this;
}

NodeDeclaration& NodeDeclaration::outputs(PortSource source) {
  type_.moreOutputs = source;
  return *this;
}

NodeDeclaration& NodeDeclaration::execOutput(std::string name) {
  type_.execOutputs.push_back(std::move(name));
  return *this;
}

NodeDeclaration& NodeDeclaration::execOutputs(PortSource source) {
  type_.moreExecOutputs = source;
  return *this;
}

NodeDeclaration& NodeDeclaration::loopOutput(std::string name) {
  type_.loops = true;
  return execOutput(std::move(name));
}

NodeDeclaration& NodeDeclaration::withElse() {
  type_.hasElse = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::on(Trigger trigger) {
  type_.trigger = trigger;
  return *this;
}

NodeDeclaration& NodeDeclaration::waits() {
  type_.waits = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::breaksLoop() {
  type_.breaks = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::callsBehavior() {
  type_.calls = true;
  return with(PortSource::BehaviorVariables).outputs(PortSource::BehaviorVariables);
}

NodeDeclaration& NodeDeclaration::callsFunction(uint32_t graph) {
  type_.calls = true;
  type_.function = graph;
  return *this;
}

NodeDeclaration& NodeDeclaration::mark(bool NodeType::*trait) {
  type_.*trait = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::sideEntry(std::string name, std::function<void(FlowLowering&)> lower) {
  type_.sideEntries.push_back({std::move(name), std::move(lower)});
  return *this;
}

NodeDeclaration& NodeDeclaration::lower(std::function<void(FlowLowering&)> lower) {
  type_.lower = std::move(lower);
  if (!type_.overloads.empty()) return *this;
  std::vector<Type> inputs;
  inputs.reserve(type_.inputs.size());
  for (const Input& declared : type_.inputs) inputs.push_back(declared.type);
  return accepts(std::move(inputs));
}

NodeDeclaration& NodeDeclaration::accepts(std::vector<Type> inputs) { return value(std::move(inputs), {}, {}); }

NodeDeclaration& NodeDeclaration::value(std::vector<Type> inputs, Type result,
                                        std::function<Operands(Lowering&)> lower) {
  Overload& added = type_.overloads.emplace_back();
  added.inputs = std::move(inputs);
  added.result = result;
  added.value = std::move(lower);
  return *this;
}

NodeDeclaration& NodeDeclaration::test(std::vector<Type> inputs,
                                       std::function<void(Lowering&, bool outcome, Label)> lower,
                                       std::function<Operands(Lowering&)> withoutJumps) {
  value(std::move(inputs), kBool, std::move(withoutJumps));
  type_.overloads.back().test = std::move(lower);
  return *this;
}

NodeDeclaration& NodeDeclaration::comparison(std::vector<Type> inputs, const std::function<Test(Lowering&)>& lower) {
  return test(
      std::move(inputs),
      [lower](Lowering& node, bool outcome, Label label) { node.code.jumpIf(lower(node), outcome, label); },
      [lower](Lowering& node) { return Operands{node.code.compute(lower(node))}; });
}

NodeDeclaration& NodeDeclaration::joins(std::vector<Type> inputs) {
  value(std::move(inputs), kText, {});
  type_.overloads.back().joins = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::operation(std::vector<Type> inputs, Type result, Op op) {
  const bool binary = inputs.size() == 2;
  return value(std::move(inputs), result, [=](Lowering& node) {
    const Operands a = node.read(0);
    const Operands b = binary ? node.read(1) : a;
    Operands components;
    for (int i = 0; i < result.width(); ++i) {
      const Operand left = a[a.size() > 1 ? i : 0];
      const Operand right = b[b.size() > 1 ? i : 0];
      components.add(binary ? node.code.compute(op, {left, right}) : node.code.compute(op, {left}));
    }
    return components;
  });
}

NodeDeclaration& NodeDeclaration::lazily() {
  type_.overloads.back().lazy = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::orInto(std::function<void(Lowering&, const Places& to)> lower) {
  type_.overloads.back().into = std::move(lower);
  return *this;
}

NodeDeclaration& NodeDeclaration::onCancel(std::function<void(Self, Token)> function) {
  type_.traits->onCancel = std::move(function);
  return *this;
}

NodeDeclaration& NodeDeclaration::touchesNothing() {
  type_.traits->touches.declared = true;
  return *this;
}

NodeDeclaration& NodeDeclaration::touch(uint64_t Touches::*kind, std::string_view resource) {
  std::vector<std::string>& all = registry_.resources_;
  const auto number = static_cast<size_t>(std::find(all.begin(), all.end(), resource) - all.begin());
  if (number == all.size()) all.emplace_back(resource);
  type_.traits->touches.*kind |= uint64_t{1} << std::min<size_t>(number, 63);
  return touchesNothing();
}

NodeDeclaration& NodeDeclaration::readsOwn(std::string_view resource) { return touch(&Touches::readsOwn, resource); }
NodeDeclaration& NodeDeclaration::writesOwn(std::string_view resource) { return touch(&Touches::writesOwn, resource); }
NodeDeclaration& NodeDeclaration::reads(std::string_view resource) { return touch(&Touches::reads, resource); }

std::vector<Type> Registry::hostTypes() const {
  std::vector<Type> found;
  const auto add = [&](Type type) {
    const auto addOne = [&](Type one) {
      if (one.isHost() && std::find(found.begin(), found.end(), one) == found.end()) found.push_back(one);
    };
    for (type = type.innermost(); type.isMap(); type = type.value().innermost()) addOne(type.key());
    addOne(type);
  };
  std::for_each(declaredTypes_.begin(), declaredTypes_.end(), add);
  for (const NodeType& type : types_) {
    for (const Output& output : type.outputs) add(output.type);
    for (const Overload& overload : type.overloads) {
      std::for_each(overload.inputs.begin(), overload.inputs.end(), add);
      add(overload.result);
    }
  }
  return found;
}

NodeDeclaration Registry::declare(NodeKind kind, std::string& name, std::string& help) {
  const bool isNew = byName_.try_emplace(foldNodeType(name), types_.size()).second;
  NodeType& type = types_.emplace_back();
  if (!isNew) type.problem = "it is declared twice";
  if (hostsOnly_ && name.find(':') == std::string::npos)
    type.problem = concat("a host's node needs a prefix, as in 'game:", printable(name), "'");
  type.kind = kind;
  type.name = std::move(name);
  type.help = std::move(help);
  type.family = family_;
  return {type, *this};
}

const NodeType* Registry::find(std::string_view name) const {
  const auto found = byName_.find(foldNodeType(name));
  return found != byName_.end() ? &types_[found->second] : nullptr;
}

}  // namespace etho
