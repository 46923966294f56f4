// The node types that a library is loaded with, and the way to declare one. A node is one declaration:
//
//   nodes.pure("Lerp", "The point a share t of the way from a to b.").in("a", "b", "t")
//       .run([](double a, double b, double t) { return a + (b - a) * t; });
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "runtime/api/function_kernel.hpp"
#include "runtime/api/node_type.hpp"
#include "runtime/code/instruction.hpp"

namespace etho {

struct Test;

class NodeDeclaration {
 public:
  explicit NodeDeclaration(NodeType& type) : type_(type) {}

  // Inputs whose types the overloads give.
  template <class... Names>
  NodeDeclaration& in(const Names&... names) {
    (input(names, kAny), ...);
    return *this;
  }
  NodeDeclaration& input(std::string name, Type type);
  NodeDeclaration& setting(std::string name, Setting setting, Type type = kText);

  // These qualify the input declared last.
  NodeDeclaration& byDefault(Value value);
  NodeDeclaration& ifAbsent(std::string meaning);

  // An input that names a state, and an exec input for each state to use in its place.
  NodeDeclaration& stateInput(std::string name);

  NodeDeclaration& with(PortSource source);
  NodeDeclaration& output(std::string name, Type type);
  NodeDeclaration& outputs(PortSource source);
  NodeDeclaration& execOutput(std::string name);
  NodeDeclaration& execOutputs(PortSource source);
  NodeDeclaration& loopOutput(std::string name);
  NodeDeclaration& withElse();
  NodeDeclaration& on(Trigger trigger);
  NodeDeclaration& waits();
  NodeDeclaration& breaksLoop();
  NodeDeclaration& callsBehavior();
  NodeDeclaration& sideEntry(std::string name, std::function<void(FlowLowering&)> lower);

  // The code of an event or exec node, and each choice of types for its inputs if there are several.
  NodeDeclaration& lower(std::function<void(FlowLowering&)> lower);
  NodeDeclaration& accepts(std::vector<Type> inputs);

  // Each of the rest adds an overload to a pure node.

  // A C++ function. It has no effects and gives the same result for the same arguments.
  template <class Function>
  NodeDeclaration& run(Function function) {
    using Adapter = FunctionKernel<Function>;
    return addKernel(Adapter::make(std::move(function)), Adapter::kInputs, Adapter::kResult);
  }

  // Like run(), for a short function that is safe on any numbers: it is built into vector instructions, and is also
  // called for instances that do not need it.
  template <class Function>
  NodeDeclaration& runVectorized(Function function) {
    using Adapter = FunctionKernel<Function>;
    Kernel kernel = Adapter::make(std::move(function));
    kernel.all = Builds<Adapter::all>::kAll;
    return addKernel(std::move(kernel), Adapter::kInputs, Adapter::kResult);
  }

  // One operation, on each component if an input is a vector.
  NodeDeclaration& operation(std::vector<Type> inputs, Type result, Op op);

  NodeDeclaration& value(std::vector<Type> inputs, Type result, std::function<Operands(Lowering&)> lower);
  NodeDeclaration& test(std::vector<Type> inputs, std::function<void(Lowering&, bool outcome, Label)> lower,
                        std::function<Operands(Lowering&)> withoutJumps = {});
  NodeDeclaration& comparison(std::vector<Type> inputs, const std::function<Test(Lowering&)>& lower);
  NodeDeclaration& joins(std::vector<Type> inputs);

 private:
  NodeDeclaration& addKernel(Kernel kernel, std::span<const Type> inputs, Type result);

  NodeType& type_;
};

class Registry {
 public:
  // The nodes declared from here on are listed under this heading.
  void family(std::string name) { family_ = std::move(name); }

  NodeDeclaration event(std::string name, std::string help) { return declare(NodeKind::Event, name, help); }
  NodeDeclaration exec(std::string name, std::string help) { return declare(NodeKind::Exec, name, help); }
  NodeDeclaration pure(std::string name, std::string help) { return declare(NodeKind::Pure, name, help); }

  // By any spelling that rule 1.2 allows; null if there is none.
  const NodeType* find(std::string_view name) const;

  // In the order declared.
  const std::deque<NodeType>& types() const { return types_; }

 private:
  NodeDeclaration declare(NodeKind kind, std::string& name, std::string& help);

  std::deque<NodeType> types_;
  std::unordered_map<std::string, size_t> byName_;
  std::string family_;
};

}  // namespace etho
