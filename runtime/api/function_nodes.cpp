// Nodes that are a C++ function, or an event of the host's: their ports, their code, and what can be wrong with them.
#include <algorithm>

#include "runtime/api/lowering.hpp"
#include "runtime/api/registry.hpp"
#include "schema/names.hpp"

namespace etho {
namespace {

std::vector<Operand> readInputs(Lowering& node, size_t count) {
  std::vector<Operand> arguments;
  for (size_t input = 0; input < count; ++input) node.readInto(arguments, static_cast<int>(input));
  return arguments;
}

Places scratchFor(Type type, Lowering& node) {
  return type.isReference() ? Places{node.owner()} : node.code.temporaries(type);
}

void lowerExec(FlowLowering& node, const Kernel& kernel) {
  const std::vector<Operand> arguments = readInputs(node, kernel.inputs.size());
  std::vector<Place> results;
  for (int output = 0; output < static_cast<int>(kernel.outputs.size()); ++output) {
    for (const Place place : node.isRead(output) ? node.output(output) : scratchFor(kernel.outputs[output], node))
      results.push_back(place);
  }
  node.code.emit(Op::HostCall, arguments, results, node.addKernel(kernel));
}

// The values of a host's event, or of a completion, lie where an event's parameters do.
void provideOutputs(FlowLowering& node, const std::vector<Type>& types) {
  Event::Parameter parameter{};
  for (int output = 0; output < static_cast<int>(types.size()); ++output) {
    parameter.type = types[output];
    node.provide(output, parameter.read());
    parameter.offset += parameter.type.width();
  }
}

void lowerLatent(FlowLowering& node, const Kernel& kernel) {
  const Place token = node.code.registers().place();
  node.code.emit(Op::Begin, readInputs(node, kernel.inputs.size()), Places{token}, node.addKernel(kernel));
  node.wait(WaitMode::Host, {token});
  provideOutputs(node, kernel.outputs);
}

std::vector<Type> typesOf(const auto& ports) {
  std::vector<Type> types;
  types.reserve(ports.size());
  for (const auto& port : ports) types.push_back(port.type);
  return types;
}

void finish(Kernel& kernel, const NodeType& type) {
  kernel.name = type.name;
  kernel.isHost = type.isHost();
  kernel.isLatent = type.isLatent;
  kernel.traits = type.traits;
  kernel.referenceInputs.clear();
  kernel.findReferences();
}

// What is wrong with this function for this node; empty if nothing.
std::string mismatch(const Kernel& kernel, const NodeType& type) {
  if (type.kind == NodeKind::Event) return "an event node has no function; the host sends it";
  if (kernel.inputs.size() != type.inputs.size()) {
    return concat("its function takes ", kernel.inputs.size(), " inputs, but in() names ", type.inputs.size(),
                  " before it");
  }
  if (kernel.takesToken != type.isLatent) return "the function of a latent node, and of no other, takes a Token";
  if (type.isLatent)
    return kernel.outputs.empty() ? "" : "the function of a latent node returns nothing; complete() gives its outputs";
  if (type.kind == NodeKind::Pure)
    return kernel.outputs.size() == 1 ? "" : "the function of a pure node returns one value";
  if (!type.overloads.empty()) return "an exec node has one function";
  if (kernel.outputs.size() == type.outputs.size()) return "";
  return concat("its function returns ", kernel.outputs.size(), " outputs, but out() names ", type.outputs.size(),
                " before it");
}

}  // namespace

Operands callKernel(Lowering& node, const Kernel& kernel, std::span<const Operand> arguments) {
  const Places result = scratchFor(kernel.outputs[0], node);
  node.code.emit(Op::Function, arguments, result, node.addKernel(kernel));
  return result;
}

NodeDeclaration& NodeDeclaration::inspects(std::vector<Type> inputs, Type result, void (*procedure)(ProcedureCall&)) {
  const size_t count = inputs.size();
  return value(std::move(inputs), result, [count, result, named = Procedure{type_.name, procedure}](Lowering& node) {
    const std::vector<Operand> arguments = readInputs(node, count);
    const Places places = node.code.temporaries(substitute(result, node.generic()));
    node.code.run(Op::Inspect, named, arguments, places, node.generic());
    return Operands(places);
  });
}

NodeDeclaration& NodeDeclaration::builds(std::vector<Type> inputs, Type result, void (*procedure)(ProcedureCall&)) {
  const size_t count = inputs.size();
  return value(std::move(inputs), result, [count, named = Procedure{type_.name, procedure}](Lowering& node) {
    const std::vector<Operand> arguments = readInputs(node, count);
    const Place owner = node.owner();
    node.code.emit(Op::Drop, {}, {owner});
    node.code.run(Op::Build, named, arguments, Places{owner}, node.generic());
    return Operands{owner};
  });
}

NodeDeclaration& NodeDeclaration::changes(void (*procedure)(ProcedureCall&)) {
  return lower(
      [count = static_cast<int>(type_.inputs.size()), named = Procedure{type_.name, procedure}](FlowLowering& node) {
        std::vector<Operand> arguments;
        for (int input = 1; input < count; ++input) node.readInto(arguments, input);
        node.code.run(Op::Build, named, arguments, node.variable(), node.generic());
      });
}

NodeDeclaration& NodeDeclaration::kernel(Kernel kernel) {
  if (std::string wrong = mismatch(kernel, type_); !wrong.empty()) {
    type_.problem = std::move(wrong);
    return *this;
  }
  if (type_.isLatent) kernel.outputs = typesOf(type_.outputs);
  finish(kernel, type_);
  type_.canFail = kernel.canFail;
  const auto shared = std::make_shared<const Kernel>(std::move(kernel));
  if (type_.kind == NodeKind::Pure) {
    type_.outputs.clear();
    value(shared->inputs, shared->outputs[0],
          [shared](Lowering& node) { return callKernel(node, *shared, readInputs(node, shared->inputs.size())); });
    type_.overloads.back().callsHost = shared->isHost;
    return *this;
  }
  for (size_t i = 0; i < type_.outputs.size(); ++i) type_.outputs[i].type = shared->outputs[i];
  return accepts(shared->inputs).lower([shared](FlowLowering& node) {
    (shared->isLatent ? lowerLatent : lowerExec)(node, *shared);
  });
}

NodeDeclaration& NodeDeclaration::runDynamic(std::function<void(const HostCall&)> function) {
  struct Dynamic {
    Kernel description;
    std::function<void(const HostCall&)> function;
  };
  Kernel described;
  described.inputs = typesOf(type_.inputs);
  if (!type_.isLatent) described.outputs = typesOf(type_.outputs);
  described.takesToken = type_.isLatent;
  described.canFail = true;
  Dynamic dynamic{described, std::move(function)};
  dynamic.description.outputs = typesOf(type_.outputs);
  finish(dynamic.description, type_);
  described.function = std::make_shared<const Dynamic>(std::move(dynamic));
  described.one = [](const void* data, KernelCall& call) {
    const auto& [description, run] = *static_cast<const Dynamic*>(data);
    run(HostCall(description, call));
  };
  return kernel(std::move(described));
}

NodeDeclaration Registry::event(std::string name, std::string help) {
  NodeDeclaration declaration = declare(NodeKind::Event, name, help);
  if (!types_.back().isHost()) return declaration;
  return declaration.on(Trigger::Event).lower([](FlowLowering& node) {
    node.listen({});
    provideOutputs(node, node.event().signature);
  });
}

NodeDeclaration Registry::latent(std::string name, std::string help) {
  NodeDeclaration declaration = declare(NodeKind::Exec, name, help);
  types_.back().isLatent = true;
  return declaration.waits();
}

std::string problemOf(const NodeType& type) {
  if (!type.problem.empty()) return type.problem;
  if (type.overloads.empty()) return "it has no function; add run()";
  if (type.isHost() && type.kind == NodeKind::Event && !type.inputs.empty())
    return "an event node of the host's has outputs only";
  for (const Overload& overload : type.overloads) {
    if (overload.inputs.size() != type.inputs.size()) return "name its inputs before run()";
    for (size_t i = 0; i < type.inputs.size(); ++i) {
      const std::optional<Value>& fallback = type.inputs[i].fallback;
      if (fallback && !fallback->fits(overload.inputs[i]))
        return concat("the default of ", quote(type.inputs[i].name), " is not ", withArticle(overload.inputs[i]));
    }
  }
  if (!type.isHost()) return "";
  const size_t colon = type.name.find(':');
  if (!isIdentifier(type.name.substr(0, colon)) || !isName(type.name.substr(colon + 1)))
    return "name it like 'game:Play sound'";

  if (type.kind == NodeKind::Pure && type.traits->touches.writesOwn != 0) return "a pure node writes nothing";
  const auto wrongPort = [](const auto& ports) {
    for (auto port = ports.begin(); port != ports.end(); ++port) {
      const auto sameName = [&](const auto& other) { return other.name == port->name; };
      if (!isIdentifier(port->name) || std::any_of(ports.begin(), port, sameName))
        return concat("the port name ", quote(port->name), " is repeated or no identifier");
    }
    return std::string();
  };
  if (std::string wrong = wrongPort(type.inputs) + wrongPort(type.outputs); !wrong.empty()) return wrong;
  const auto untyped = [](Type port) { return port.isGeneric() || !port.isValid(); };
  const auto isUntyped = [&](const Output& output) { return untyped(output.type); };
  const std::vector<Type>& inputs = type.overloads[0].inputs;
  if (std::any_of(type.outputs.begin(), type.outputs.end(), isUntyped) ||
      std::any_of(inputs.begin(), inputs.end(), untyped)) {
    return "a port has no type; write out<T>(name), or input(name, type)";
  }
  return "";
}

}  // namespace etho
