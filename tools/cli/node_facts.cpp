// A node type in words.
#include "tools/cli/node_facts.hpp"

#include <algorithm>

#include "runtime/value/text_form.hpp"
#include "schema/names.hpp"

namespace etho::cli {
namespace {

bool takesName(Setting setting) { return setting >= Setting::Choice; }

}  // namespace

std::vector<Type> acceptedTypes(const NodeType& type, size_t input) {
  if (takesName(type.inputs[input].setting)) return {kText};
  std::vector<Type> types;
  for (const Overload& overload : type.overloads) {
    if (std::find(types.begin(), types.end(), overload.inputs[input]) == types.end()) {
      types.push_back(overload.inputs[input]);
    }
  }
  return types;
}

std::string_view settingMeaning(Setting setting) {
  switch (setting) {
    case Setting::None: break;
    case Setting::Literal: return "a literal";
    case Setting::Period: return "a literal above 0";
    case Setting::Variable: return "the name of a variable, or the path of a field, of type T";
    case Setting::ListVariable: return "the name of a variable of type list<T>";
    case Setting::Choice: return "one of";
    case Setting::MapVariable: return "the name of a variable of type map<K, V>";
    case Setting::Field: return "the name or the path of a field";
    case Setting::Clock: return "a clock's name";
    case Setting::Action: return "an action's name";
    case Setting::Axis: return "an axis's name";
    case Setting::Region: return "a region's name";
    case Setting::Machine: return "a machine's name, or a wire from State machine";
    case Setting::State: return "a state's name";
    case Setting::Event: return "an event's name";
    case Setting::Behavior: return "a behavior's name";
  }
  return "";
}

std::string defaultText(const Input& input) {
  if (!input.fallback) return input.absentMeans;
  const std::string text = toText(*input.fallback, InstanceNames());
  return input.fallback->type() == kText ? concat("\"", text, "\"") : text;
}

std::string describeInput(const NodeType& type, size_t input) {
  const Input& declared = type.inputs[input];
  std::string words;
  if (!takesName(declared.setting)) {
    const std::vector<Type> types = acceptedTypes(type, input);
    for (size_t i = 0; i < types.size(); ++i) {
      if (i > 0) words += i + 1 < types.size() ? ", " : " or ";
      words += types[i].name();
    }
  }
  if (declared.setting != Setting::None) words += concat(words.empty() ? "" : ", ", settingMeaning(declared.setting));
  for (const std::string& choice : declared.choices)
    words += concat(&choice == declared.choices.data() ? " " : ", ", choice);
  return declared.isRequired() ? words : concat(words, "; default: ", defaultText(declared));
}

std::string describeOutput(const NodeType& type, Type output) {
  const auto namesBehavior = [](const Input& input) { return input.setting == Setting::Behavior; };
  if (type.ofOwnBehavior || std::any_of(type.inputs.begin(), type.inputs.end(), namesBehavior))
    return substitute(output, Type::instanceOf("B")).name();
  const bool followsInput = output == kAny && type.kind != NodeKind::Pure && !type.overloads[0].inputs[0].isGeneric();
  return followsInput ? describeInput(type, 0) + ", as its inputs are" : output.name();
}

std::string_view describePorts(PortSource source) {
  switch (source) {
    case PortSource::None: break;
    case PortSource::EventParameters: return "the event's parameters";
    case PortSource::BehaviorVariables: return "the behavior's local variables";
    case PortSource::Numbers: return "ints, which give their order";
    case PortSource::Branches: return "its branches, in any words";
    case PortSource::FunctionOutputs: return "the function's outputs";
    case PortSource::States: return "the machine's states";
    case PortSource::Values: return "values of the input";
  }
  return "";
}

std::vector<std::string> signatures(const NodeType& type) {
  std::vector<std::string> all;
  for (const Overload& overload : type.overloads) {
    std::string inputs;
    for (size_t i = 0; i < type.inputs.size(); ++i) {
      const Input& input = type.inputs[i];
      inputs += concat(i > 0 ? ", " : "", input.name, input.isRequired() || input.fallback ? "" : "?", ": ",
                       takesName(input.setting) ? "name" : overload.inputs[i].name(),
                       input.fallback ? " = " + defaultText(input) : "");
    }
    all.push_back(concat(snakeCase(type.name), "(", inputs, ") -> ", describeOutput(type, overload.result)));
  }
  return all;
}

}  // namespace etho::cli
