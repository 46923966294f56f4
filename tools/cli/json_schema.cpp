// The JSON Schemas: the fixed parts, and for each node type a rule that says which ports it has.
#include "tools/cli/json_schema.hpp"

#include <set>

#include "e2e/json_output.hpp"
#include "e2e/step.hpp"
#include "schema/names.hpp"
#include "schema/warning.hpp"
#include "tools/cli/json_schema_parts.hpp"
#include "tools/cli/node_facts.hpp"

namespace etho::cli {
namespace {

// Matches each spelling that rule 1.2 allows. JSON Schema has no flag for ignoring case.
std::string spellingPattern(const NodeType& type) {
  std::string pattern = "^[ _]*";
  for (const char c : foldNodeType(type.name)) {
    const bool letter = c >= 'a' && c <= 'z';
    pattern += letter ? std::string{'[', static_cast<char>(c - 'a' + 'A'), c, ']'} : std::string{c};
    pattern += "[ _]*";
  }
  return pattern + "$";
}

// Empty if any literal may do.
std::string_view jsonKindOf(Type type) {
  if (type.isList() || type.isVector() || type.isMap()) return "array";
  if (type == kInt || type == kFloat) return "number";
  if (type == kBool) return "boolean";
  if (type == kText) return "string";
  return type.isInstance() ? "null" : "";
}

JsonOutput inputSchema(const NodeType& type, size_t input) {
  std::set<std::string_view> kinds;
  for (const Type accepted : acceptedTypes(type, input)) {
    if (accepted.isHost()) {
      kinds.insert({"number", "null"});
    } else {
      kinds.insert(jsonKindOf(accepted));
    }
    if (accepted == kColor) kinds.insert("string");
  }
  const Setting setting = type.inputs[input].setting;
  if (setting == Setting::None || setting == Setting::Machine) kinds.insert("object");
  JsonOutput schema = {{"description", describeInput(type, input)}};
  if (!kinds.contains("")) schema["type"] = kinds;
  if (setting == Setting::Choice) schema["enum"] = type.inputs[input].choices;
  return schema;
}

// Rule 1.1: every object whose keys the format fixes may have a comment.
void allowComments(JsonOutput& schema) {
  if (!schema.is_structured()) return;
  for (JsonOutput& part : schema) allowComments(part);
  if (schema.contains("additionalProperties") && schema["additionalProperties"] == false) {
    schema["properties"].emplace("comment", JsonOutput{{"type", "string"}});
  }
}

JsonOutput objectOf(JsonOutput properties) {
  JsonOutput schema = {{"properties", std::move(properties)}, {"additionalProperties", false}};
  allowComments(schema);
  return schema;
}

JsonOutput portsSchema(const NodeType& type) {
  JsonOutput inputs = JsonOutput::object();
  std::vector<std::string> required;
  for (size_t i = 0; i < type.inputs.size(); ++i) {
    inputs[type.inputs[i].name] = inputSchema(type, i);
    if (type.inputs[i].isRequired()) required.push_back(type.inputs[i].name);
  }
  JsonOutput keys = {{"type", {{"description", type.help}}}, {"in", objectOf(std::move(inputs))}};
  if (type.kind == NodeKind::Pure) {
    keys["out"] = false;
  } else if (type.moreExecOutputs == PortSource::None) {
    JsonOutput outputs = JsonOutput::object();
    for (const std::string& name : type.execOutputs) outputs[name] = JsonOutput::object();
    keys["out"] = objectOf(std::move(outputs));
  } else if (type.moreExecOutputs == PortSource::Numbers) {
    keys["out"] = {{"propertyNames", {{"pattern", "^-?[0-9]+$"}}}};
  }
  if (type.with == PortSource::None) keys["with"] = false;
  if (!type.hasElse) keys["else"] = false;
  if (!hasThen(type)) keys["then"] = false;

  if (required.empty()) return {{"properties", std::move(keys)}};
  keys["in"]["required"] = required;
  return {{"properties", std::move(keys)}, {"required", {"in"}}};
}

void addNodeTypes(const Registry& nodes, JsonOutput& definitions) {
  JsonOutput& node = definitions["standardNode"];
  JsonOutput names;
  JsonOutput helps;
  std::string spellings = ":";  // A host's own types, which this registry may not know, have a prefix.
  for (const NodeType& type : nodes.types()) {
    names.push_back(type.name);
    helps.push_back(type.help);
    spellings += "|" + spellingPattern(type);
    const JsonOutput isOfType = {{"required", {"type"}},
                                 {"properties", {{"type", {{"pattern", spellingPattern(type)}}}}}};
    node["allOf"].push_back({{"if", isOfType}, {"then", portsSchema(type)}});
  }
  node["properties"]["type"] = {{"pattern", spellings}, {"patternErrorMessage", "Unknown node type."}};
  definitions["standardName"] = {{"enum", names}, {"enumDescriptions", helps}};
}

JsonOutput parseDefinitions(std::string_view text) {
  JsonOutput definitions = JsonOutput::parse(text);
  allowComments(definitions);
  return definitions;
}

JsonOutput behaviorDefinitions(const Registry& nodes) {
  JsonOutput definitions = parseDefinitions(kBehaviorDefinitions);
  addNodeTypes(nodes, definitions);
  definitions["behavior"]["properties"]["allow"]["items"]["enum"] = kWarningCodes;
  for (const Type type : nodes.hostTypes()) definitions["type"]["anyOf"][0]["enum"].push_back(type.name());
  return definitions;
}

// The schema of a file that holds one `root`.
std::string fileSchema(const std::string& title, const std::string& root, JsonOutput definitions) {
  JsonOutput schema = {{"$schema", "http://json-schema.org/draft-07/schema#"},
                       {"$comment", "Made by `etho schema`. Do not edit."},
                       {"title", title}};
  schema.update(definitions[root]);
  schema["required"].push_back("etho");
  schema["properties"]["$schema"] = {{"type", "string"}};
  schema["properties"]["editor"] = {{"description", "An editor's layout, which is ignored when running."}};
  if (root != "behavior") definitions.erase(root);
  schema["definitions"] = std::move(definitions);
  return layOut(schema);
}

}  // namespace

std::string behaviorSchema(const Registry& nodes) {
  return fileSchema("Etho behavior", "behavior", behaviorDefinitions(nodes));
}

std::string scenarioSchema(const Registry& nodes) {
  JsonOutput definitions = parseDefinitions(kSceneDefinitions);
  JsonOutput& checks = definitions["expect"]["properties"];
  checks["error"]["enum"] = checks["suspended"]["additionalProperties"]["enum"] = expectableErrors();
  checks["error"]["enum"].push_back(kNoError);
  definitions.update(behaviorDefinitions(nodes));
  return fileSchema("Etho scene or scenario", "scene", std::move(definitions));
}

}  // namespace etho::cli
