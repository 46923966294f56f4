#include "schema/behavior_document.hpp"

#include <algorithm>
#include <array>

#include "schema/fields.hpp"
#include "schema/format.hpp"
#include "schema/limits.hpp"
#include "schema/machine_document.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

// Each node that sends an event names a value for every parameter.
constexpr size_t kMostParameters = 256;

VariableDocument readVariable(const Json& json, Reporter& reporter) {
  expectIdentifier(json.key(), "a variable", reporter);
  if (!expectKind(json, Kind::Object, "a variable", reporter, R"(write { "type": "int", "value": 3 })"))
    return {json.key(), {}};
  const Fields fields(json, "a variable", {"type", "value", "scope", "public"}, reporter);
  return {json.key(), fields.required("type"), fields.optional("value"), readIsGlobal(fields, reporter),
          fields.flag("public")};
}

NodeDocument readNode(const Json& json, std::string_view behavior, Reporter& reporter) {
  NodeDocument node;
  node.id = json.key();
  const Reporter::Within within(reporter, behavior, node.id.text);
  expectName(node.id, "a node", reporter);
  if (node.id.text == "event") {
    reporter.error(node.id.location, "no node may be named 'event'", "rules use @event for their event's parameters");
  }
  const size_t errors = reporter.count();
  const Fields fields(json, "a node", {"type", "in", "with", "out", "else", "then"}, reporter);
  node.type = fields.required("type", Kind::Text);
  node.in = fields.optional("in", Kind::Object);
  node.with = fields.optional("with", Kind::Object);
  node.out = fields.optional("out", Kind::Object);
  node.otherwise = fields.optional("else");
  node.then = fields.optional("then");
  node.valid = reporter.count() == errors;
  return node;
}

std::vector<NodeDocument> readNodes(const Fields& fields, std::string_view behavior, Reporter& reporter) {
  const auto items = fields.items("nodes", Kind::Object);
  std::vector<NodeDocument> nodes;
  nodes.reserve(items.size());
  for (const Json& item : items) nodes.push_back(readNode(item, behavior, reporter));
  return nodes;
}

VariableDocument readInput(const Json& json, Reporter& reporter) {
  const Fields fields(json, "an input of a function", {"name", "type", "default"}, reporter);
  const Json* name = fields.required("name", Kind::Text);
  if (name != nullptr) expectIdentifier(name->name(), "an input", reporter);
  return {name != nullptr ? name->name() : Name{{}, json.location()}, fields.required("type"),
          fields.optional("default")};
}

FunctionDocument readFunction(const Json& json, std::string_view behavior, Reporter& reporter) {
  FunctionDocument function;
  function.name = json.key();
  const Reporter::InFunction within(reporter, function.name.text);
  const size_t errors = reporter.count();
  expectIdentifier(function.name, "a function", reporter);
  const Fields fields(json, "a function", {"inputs", "outputs", "returns", "value", "variables", "nodes"}, reporter);

  if (const Json* inputs = fields.optional("inputs");
      inputs != nullptr && expectKind(*inputs, Kind::Array, "'inputs'", reporter,
                                      R"(their order counts, so write [{ "name": "amount", "type": "int" }])")) {
    for (const Json& input : inputs->items()) function.inputs.push_back(readInput(input, reporter));
  }
  for (const Json& output : fields.items("outputs", Kind::Object)) {
    expectIdentifier(output.key(), "an output", reporter);
    function.outputs.push_back({output.key(), &output});
  }
  if (function.inputs.size() > kMostParameters || function.outputs.size() > kMostParameters)
    reporter.error(function.name.location,
                   concat("a function can have at most ", kMostParameters, " inputs, and as many outputs"));
  for (const Json& variable : fields.items("variables", Kind::Object)) {
    function.variables.push_back(readVariable(variable, reporter));
    if (function.variables.back().global || function.variables.back().isPublic)
      reporter.error(variable.key().location,
                     "a function's variable belongs to one call, so it is neither global nor public");
  }

  function.value = fields.optional("value");
  if (const Json* returns = function.value != nullptr ? fields.required("returns") : fields.optional("returns")) {
    if (!function.outputs.empty())
      reporter.error(returns->key().location,
                     "a function has 'returns', which makes it pure, or 'outputs', but not both");
    function.isPure = true;
    function.outputs = {{{"value", returns->location()}, returns}};
  }
  function.valid = reporter.count() == errors;
  function.nodes = readNodes(fields, behavior, reporter);
  return function;
}

ClockDocument readClock(const Json& json, Reporter& reporter) {
  ClockDocument clock{json.key(), {}};
  expectName(clock.name, "a clock", reporter);
  if (!expectKind(json, Kind::Array, "a clock's conditions", reporter,
                  R"(write [], or [{ "machine": "mode", "state": "paused", "scale": 0 }])"))
    return clock;
  for (const Json& item : json.items()) {
    const Fields fields(item, "a condition of a clock", {"machine", "state", "scale"}, reporter);
    const Json* machine = fields.required("machine", Kind::Text);
    const Json* state = fields.required("state", Kind::Text);
    const Json* scale = fields.required("scale", Kind::Float);
    if (machine == nullptr || state == nullptr || scale == nullptr) continue;
    if (!isTimeScale(scale->number())) reporter.error(scale->location(), std::string(kTimeScaleRule));
    clock.conditions.push_back({machine->name(), state->name(), scale->number()});
  }
  return clock;
}

// `what` is "an event" or "a struct", and `member` is "parameter" or "field".
RecordDocument readRecord(const Json& json, std::string_view what, std::string_view member, Reporter& reporter) {
  expectIdentifier(json.key(), what, reporter);
  if (!expectKind(json, Kind::Object, what, reporter, concat("write its ", member, R"(s: { "damage": "int" })")))
    return {json.key(), {}};
  if (json.items().size() > kMostParameters) {
    reporter.error(json.key().location, concat(what, " can have at most ", kMostParameters, " ", member, "s"));
    return {json.key(), {}};
  }
  for (const Json& one : json.items()) expectIdentifier(one.key(), concat("a ", member), reporter);
  return {json.key(), json.items()};
}

void readAllowed(const Json& json, BehaviorDocument& behavior, Reporter& reporter) {
  if (!expectKind(json, Kind::Text, "a warning's code", reporter)) return;
  const auto found = std::find(kWarningCodes.begin(), kWarningCodes.end(), json.text());
  if (found != kWarningCodes.end()) {
    behavior.allowed.set(found - kWarningCodes.begin());
    return;
  }
  reporter.unknown(json.name(), concat("unknown warning ", quote(json.text())), [](Suggestion& suggestion) {
    for (const std::string_view code : kWarningCodes) suggestion.consider(code);
  });
}

}  // namespace

BehaviorDocument readBehavior(const Json& json, bool topOfFile, Reporter& reporter) {
  static constexpr std::string_view kKeys[] = {"name",      "uses",  "variables", "machines",    "events", "structs",
                                               "functions", "clock", "clocks",    "transitions", "nodes",  "allow",
                                               "renamed",   "etho",  "$schema",   "editor"};
  const Json* written = json.find("name");
  const Reporter::Within within(reporter, written != nullptr && written->is(Kind::Text) ? written->text() : "");
  const size_t errors = reporter.count();
  const Fields fields(json, "a behavior", std::span(kKeys).first(std::size(kKeys) - (topOfFile ? 0 : 2)), reporter);
  BehaviorDocument behavior;
  behavior.usesAsWritten = fields.items("uses", Kind::Array);
  const auto variables = fields.items("variables", Kind::Object);
  const auto machines = fields.items("machines", Kind::Object);
  const auto events = fields.items("events", Kind::Object);
  const auto structs = fields.items("structs", Kind::Object);
  const auto functions = fields.items("functions", Kind::Object);
  const auto clocks = fields.items("clocks", Kind::Object);
  behavior.complete = reporter.count() == errors;

  if (topOfFile || fields.optional("etho") != nullptr) checkFileHeader(fields, reporter);
  if (const Json* name = fields.required("name", Kind::Text)) {
    behavior.name = name->name();
    expectName(behavior.name, "a behavior", reporter);
  }
  for (const Json& item : variables) behavior.variables.push_back(readVariable(item, reporter));
  for (const Json& item : machines) behavior.machines.push_back(readMachine(item, reporter));
  for (const Json& item : events) behavior.events.push_back(readRecord(item, "an event", "parameter", reporter));
  for (const Json& item : structs) behavior.structs.push_back(readRecord(item, "a struct", "field", reporter));
  for (const Json& item : functions) behavior.functions.push_back(readFunction(item, behavior.name.text, reporter));
  for (const Json& item : clocks) behavior.clocks.push_back(readClock(item, reporter));
  for (const Json& item : fields.items("allow", Kind::Array)) readAllowed(item, behavior, reporter);
  behavior.clock = fields.optional("clock", Kind::Text);
  behavior.renamed = fields.optional("renamed", Kind::Object);
  behavior.nodes = readNodes(fields, behavior.name.text, reporter);
  for (const Json& item : fields.items("transitions", Kind::Object)) readTransitions(item, behavior, reporter);
  return behavior;
}

}  // namespace etho
