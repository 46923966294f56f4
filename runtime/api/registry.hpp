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
#include "runtime/code/procedure.hpp"

namespace etho {

class Registry;
struct Test;

// A C++ function for a node's own code to call. It touches nothing, and must outlive the load.
template <class Function>
Kernel pureKernel(std::string name, Function function) {
  Kernel kernel = FunctionKernel<Function>::make(std::move(function));
  kernel.name = std::move(name);
  kernel.traits = std::make_shared<const KernelTraits>(KernelTraits{{true}, {}});
  kernel.findReferences();
  return kernel;
}

// See NodeDeclaration::runVectorized().
template <class Function>
Kernel vectorizedKernel(std::string name, Function function) {
  Kernel kernel = pureKernel(std::move(name), std::move(function));
#ifdef ETHO_EXACT_FLOATS
  kernel.all = Builds<FunctionKernel<Function>::all>::kAll;
#endif
  return kernel;
}

Operands callKernel(Lowering& node, const Kernel& kernel, std::span<const Operand> arguments);

class NodeDeclaration {
 public:
  NodeDeclaration(NodeType& type, Registry& registry) : type_(type), registry_(registry) {}

  // Inputs and outputs whose types the function, or the overloads, give.
  template <class... Names>
  NodeDeclaration& in(const Names&... names) {
    (input(names, kAny), ...);
    return *this;
  }
  template <class... Names>
  NodeDeclaration& out(const Names&... names) {
    (output(names, kAny), ...);
    return *this;
  }

  // The outputs of an event or a latent node, which no function returns: out<Entity, double>("other", "speed").
  template <class T, class... Ts>
  NodeDeclaration& out(std::string_view name, std::conditional_t<true, std::string_view, Ts>... names) {
    output(std::string(name), Native<T>::type());
    (output(std::string(names), Native<Ts>::type()), ...);
    return *this;
  }

  NodeDeclaration& input(std::string name, Type type);
  NodeDeclaration& setting(std::string name, Setting setting, Type type = kText);

  NodeDeclaration& choice(std::string name, std::vector<std::string> choices);

  // These qualify the input declared last.
  NodeDeclaration& byDefault(Value value);
  NodeDeclaration& ifAbsent(std::string meaning);

  // An input that names a state, and an exec input for each state to use in its place.
  NodeDeclaration& stateInput(std::string name);

  NodeDeclaration& with(PortSource source);
  NodeDeclaration& output(std::string name, Type type);
  NodeDeclaration& stateOutput(std::string name);
  NodeDeclaration& outputs(PortSource source);
  NodeDeclaration& execOutput(std::string name);
  NodeDeclaration& execOutputs(PortSource source);
  NodeDeclaration& loopOutput(std::string name);
  NodeDeclaration& withElse();
  NodeDeclaration& on(Trigger trigger);
  NodeDeclaration& waits();
  NodeDeclaration& breaksLoop();
  NodeDeclaration& callsBehavior();
  NodeDeclaration& callsFunction(uint32_t graph);
  NodeDeclaration& mark(bool NodeType::*trait);
  NodeDeclaration& sideEntry(std::string name, std::function<void(FlowLowering&)> lower);

  // The code of an event or exec node, and each choice of types for its inputs if there are several.
  NodeDeclaration& lower(std::function<void(FlowLowering&)> lower);
  NodeDeclaration& accepts(std::vector<Type> inputs);

  // The code of an exec node whose procedure takes its other inputs, and changes its variable as its output.
  NodeDeclaration& changes(void (*procedure)(ProcedureCall&));

  // The node's C++ function; see function_kernel.hpp. Name the ports first. A pure node can have several.
  template <class Function>
  NodeDeclaration& run(Function function) {
    return kernel(FunctionKernel<Function>::make(std::move(function)));
  }

  // Like run(), for a pure node's short function that touches nothing and is safe on any numbers: it is built into
  // vector instructions, and is also called for instances that do not need it. That takes ETHO_EXACT_FLOATS, a promise
  // that the compiler fuses no multiply-adds (-ffp-contract=off); without it, this is run().
  template <class Function>
  NodeDeclaration& runVectorized(Function function) {
    return touchesNothing().kernel(vectorizedKernel({}, std::move(function)));
  }

  // For ports declared with input() and output(), whose types are known only at run time. It sets every output.
  NodeDeclaration& runDynamic(std::function<void(const HostCall&)> function);

  // What run() is built on, for bindings.
  NodeDeclaration& kernel(Kernel kernel);

  // Of a latent node: hears that a wait which was not completed has ended, as its state was left or its instance died.
  NodeDeclaration& onCancel(std::function<void(Self, Token)> function);

  // What the function touches, by names of the host's choosing. A node that says any of these promises that it touches
  // nothing else and does not call the world, and so lets crowds run wide and on threads.
  NodeDeclaration& touchesNothing();
  NodeDeclaration& readsOwn(std::string_view resource);
  NodeDeclaration& writesOwn(std::string_view resource);
  NodeDeclaration& reads(std::string_view resource);

  // Each of the rest adds an overload to a pure node.

  // One operation, on each component if an input is a vector.
  NodeDeclaration& operation(std::vector<Type> inputs, Type result, Op op);

  NodeDeclaration& value(std::vector<Type> inputs, Type result, std::function<Operands(Lowering&)> lower);
  NodeDeclaration& test(std::vector<Type> inputs, std::function<void(Lowering&, bool outcome, Label)> lower,
                        std::function<Operands(Lowering&)> withoutJumps = {});
  NodeDeclaration& comparison(std::vector<Type> inputs, const std::function<Test(Lowering&)>& lower);
  NodeDeclaration& joins(std::vector<Type> inputs);

  // By a procedure: one that only looks at its inputs, or one that makes a text, a list or a map in an empty output.
  NodeDeclaration& inspects(std::vector<Type> inputs, Type result, void (*procedure)(ProcedureCall&));
  NodeDeclaration& builds(std::vector<Type> inputs, Type result, void (*procedure)(ProcedureCall&));

  // These qualify the overload added last: it may leave inputs after the first unread; it can store its value itself.
  NodeDeclaration& lazily();
  NodeDeclaration& orInto(std::function<void(Lowering&, const Places& to)> lower);

 private:
  Input& lastInput();
  NodeDeclaration& touch(uint64_t Touches::*kind, std::string_view resource);

  NodeType& type_;
  Registry& registry_;
};

class Registry {
 public:
  // The nodes declared from here on are listed under this heading.
  void family(std::string name) { family_ = std::move(name); }

  // From here on every node needs a prefix, so that none can clash with a later standard one.
  void beginHostNodes() {
    family("Host");
    hostsOnly_ = true;
  }

  // A host's nodes have a prefix, as in "game:Raycast". It sends an event of its own by that name, and ends the
  // wait of a latent node with World::complete().
  NodeDeclaration event(std::string name, std::string help);
  NodeDeclaration latent(std::string name, std::string help);
  NodeDeclaration exec(std::string name, std::string help) { return declare(NodeKind::Exec, name, help); }
  NodeDeclaration pure(std::string name, std::string help) { return declare(NodeKind::Pure, name, help); }

  // By any spelling that rule 1.2 allows; null if there is none.
  const NodeType* find(std::string_view name) const;

  // In the order declared.
  const std::deque<NodeType>& types() const { return types_; }

  // The names that Touches' bits stand for. Those after the 63rd share the last bit.
  const std::vector<std::string>& resources() const { return resources_; }

  // The host types that the nodes' ports have, and any declared apart from them.
  std::vector<Type> hostTypes() const;
  void declareType(Type type) { declaredTypes_.push_back(type); }

 private:
  friend class NodeDeclaration;

  NodeDeclaration declare(NodeKind kind, std::string& name, std::string& help);

  std::deque<NodeType> types_;
  std::unordered_map<std::string, size_t> byName_;
  std::string family_;
  bool hostsOnly_ = false;
  std::vector<std::string> resources_;
  std::vector<Type> declaredTypes_;
};

}  // namespace etho
