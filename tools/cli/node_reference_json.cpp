// The node reference for programs.
#include "e2e/json_output.hpp"
#include "schema/names.hpp"
#include "tools/cli/node_facts.hpp"
#include "tools/cli/node_reference.hpp"

namespace etho::cli {
namespace {

JsonOutput nameOf(Setting setting) {
  switch (setting) {
    case Setting::None: break;
    case Setting::Literal: return "literal";
    case Setting::Period: return "period";
    case Setting::Variable: return "variable";
    case Setting::ListVariable: return "list_variable";
    case Setting::Choice: return "choice";
    case Setting::MapVariable: return "map_variable";
    case Setting::Field: return "field";
    case Setting::Clock: return "clock";
    case Setting::Action: return "action";
    case Setting::Axis: return "axis";
    case Setting::Region: return "region";
    case Setting::Machine: return "machine";
    case Setting::State: return "state";
    case Setting::Event: return "event";
    case Setting::Behavior: return "behavior";
  }
  return nullptr;
}

JsonOutput nameOf(PortSource source) {
  switch (source) {
    case PortSource::None: break;
    case PortSource::EventParameters: return "event_parameters";
    case PortSource::BehaviorVariables: return "behavior_variables";
    case PortSource::Numbers: return "numbers";
    case PortSource::Branches: return "branches";
    case PortSource::FunctionOutputs: return "function_outputs";
    case PortSource::States: return "states";
    case PortSource::Values: return "values";
  }
  return nullptr;
}

JsonOutput namesOf(const std::vector<Type>& types) {
  JsonOutput names = JsonOutput::array();
  for (const Type type : types) names.push_back(type.name());
  return names;
}

JsonOutput inputsOf(const NodeType& type) {
  JsonOutput inputs = JsonOutput::array();
  for (size_t i = 0; i < type.inputs.size(); ++i) {
    const Input& input = type.inputs[i];
    JsonOutput entry = {
        {"name", input.name}, {"types", namesOf(acceptedTypes(type, i))}, {"required", input.isRequired()}};
    if (!input.isRequired()) entry["default"] = defaultText(input);
    if (input.setting != Setting::None) entry["setting"] = nameOf(input.setting);
    if (!input.choices.empty()) entry["choices"] = input.choices;
    inputs.push_back(std::move(entry));
  }
  return inputs;
}

void addFunction(const NodeType& type, JsonOutput& node) {
  node["function"] = snakeCase(type.name);
  JsonOutput& overloads = node["overloads"];
  for (const Overload& overload : type.overloads) {
    overloads.push_back({{"inputs", namesOf(overload.inputs)}, {"result", overload.result.name()}});
  }
}

void addFlowPorts(const NodeType& type, JsonOutput& node) {
  JsonOutput outputs = JsonOutput::array();
  for (const Output& output : type.outputs) outputs.push_back({{"name", output.name}, {"type", output.type.name()}});
  JsonOutput entries = JsonOutput::array();
  for (const NodeType::SideEntry& entry : type.sideEntries) entries.push_back(entry.name);
  node.update({{"with", nameOf(type.with)},
               {"outputs", std::move(outputs)},
               {"more_outputs", nameOf(type.moreOutputs)},
               {"exec_inputs", std::move(entries)},
               {"more_exec_inputs", nameOf(type.stateEntries ? PortSource::States : PortSource::None)},
               {"exec_outputs", type.execOutputs},
               {"more_exec_outputs", nameOf(type.moreExecOutputs)},
               {"else", type.hasElse},
               {"then", hasThen(type)}});
}

}  // namespace

std::string referenceJson(NodeTypes types) {
  JsonOutput nodes = JsonOutput::array();
  for (const NodeType* type : types) {
    JsonOutput node = {{"type", type->name},
                       {"kind", kindName(*type)},
                       {"family", type->family},
                       {"help", type->help},
                       {"inputs", inputsOf(*type)}};
    if (type->kind == NodeKind::Pure) {
      addFunction(*type, node);
    } else {
      addFlowPorts(*type, node);
    }
    nodes.push_back(std::move(node));
  }
  return layOut({{"nodes", std::move(nodes)}});
}

}  // namespace etho::cli
