#include "schema/behavior_document.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "schema/fields.hpp"
#include "schema/format.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

// Each node that sends an event names a value for every parameter.
constexpr size_t kMostParameters = 256;

bool readIsGlobal(const Fields& fields, Reporter& reporter) {
  const Json* scope = fields.optional("scope", Kind::Text);
  if (scope == nullptr || scope->text() == "local") return false;
  if (scope->text() == "global") return true;
  return reporter.unknown(scope->name(), concat("unknown scope ", quote(scope->text())), [](Suggestion& suggestion) {
    suggestion.consider("local");
    suggestion.consider("global");
  }) == "global";
}

VariableDocument readVariable(const Json& json, Reporter& reporter) {
  expectIdentifier(json.key(), "a variable", reporter);
  if (!expectKind(json, Kind::Object, "a variable", reporter, R"(write { "type": "int", "value": 3 })"))
    return {json.key(), {}};
  const Fields fields(json, "a variable", {"type", "value", "scope", "public"}, reporter);
  return {json.key(), fields.required("type"), fields.optional("value"), readIsGlobal(fields, reporter),
          fields.flag("public")};
}

class MachineReader {
 public:
  explicit MachineReader(Reporter& reporter) : reporter_(reporter) {}

  MachineDocument read(const Json& json) {
    machine_.name = json.key();
    expectName(json.key(), "a machine", reporter_);
    machine_.states.emplace_back();
    machine_.valid =
        expectKind(json, Kind::Object, "a machine", reporter_, R"(write { "start": "a", "states": ["a", "b"] })");
    if (!machine_.valid) return std::move(machine_);
    const Fields fields(json, "a machine", {"states", "start", "scope"}, reporter_);
    machine_.global = readIsGlobal(fields, reporter_);
    const Json* states = fields.required("states");
    machine_.valid = states != nullptr;
    readChildren(0, states, fields);
    return std::move(machine_);
  }

 private:
  // Recurses as deep as the JSON is nested, which is bounded.
  void readChildren(int parent, const Json* states, const Fields& fields) {
    const size_t errors = reporter_.count();
    const int first = static_cast<int>(machine_.states.size());
    if (states != nullptr && states->is(Kind::Array)) {
      std::vector<Name> names;
      for (const Json& item : states->items()) {
        if (expectKind(item, Kind::Text, "a state's name", reporter_)) names.push_back(item.name());
      }
      std::stable_sort(names.begin(), names.end(), [](const Name& a, const Name& b) { return a.text < b.text; });
      for (const Name& name : names) addState(name, parent);
    } else if (states != nullptr && states->is(Kind::Object)) {
      for (const Json& member : states->items()) readState(member, parent);
    } else if (states != nullptr) {
      reporter_.error(states->location(), "'states' must be a list of names, or an object of states");
    }
    if (reporter_.count() != errors) machine_.valid = false;
    if (machine_.valid) readStart(parent, first, fields);
  }

  void readState(const Json& json, int parent) {
    const int state = addState(json.key(), parent);
    const Fields fields(json, "a state", {"states", "start", "history"}, reporter_);
    machine_.states[state].history = fields.flag("history");
    readChildren(state, fields.optional("states"), fields);
  }

  int addState(const Name& name, int parent) {
    if (expectName(name, "a state", reporter_) && !names_.insert(name.text).second) {
      reporter_.error(name.location, concat("the machine already has a state ", quote(name.text)),
                      "a state's name is unique in its machine, at any depth");
    }
    machine_.states.push_back({name, parent});
    return static_cast<int>(machine_.states.size()) - 1;
  }

  void readStart(int parent, int firstChild, const Fields& fields) {
    auto& states = machine_.states;
    const int end = static_cast<int>(states.size());
    if (parent != 0 && firstChild < end && fields.optional("start") == nullptr) {
      reporter_.error(states[parent].name.location, "a state that has children needs a 'start'",
                      concat(R"(add "start": ")", printable(states[firstChild].name.text), "\""));
    }
    const Json* start = fields.optional("start", Kind::Text);
    if (start == nullptr) return;
    for (int state = firstChild; state < end; ++state) {
      if (states[state].parent == parent && states[state].name.text == start->text()) states[parent].start = state;
    }
    if (states[parent].start != 0) return;
    const std::string_view owner = parent == 0 ? machine_.name.text : states[parent].name.text;
    reporter_.unknown(start->name(),
                      concat("the start ", quote(start->text()), " is no direct child of ", quote(owner)),
                      [&](Suggestion& suggestion) {
                        for (int state = firstChild; state < end; ++state) {
                          if (states[state].parent == parent) suggestion.consider(states[state].name.text);
                        }
                      });
  }

  Reporter& reporter_;
  MachineDocument machine_;
  std::unordered_set<std::string_view> names_;
};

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

RuleDocument readRule(const Json& json, Reporter& reporter) {
  const Fields fields(json, "a rule", {"from", "to", "on", "when", "after", "restart"}, reporter);
  RuleDocument rule;
  rule.location = json.location();
  if (const Json* from = fields.optional("from")) {
    for (const Json& state : oneOrMany(*from)) {
      if (expectKind(state, Kind::Text, "a state in 'from'", reporter)) rule.from.push_back(state.name());
    }
    if (oneOrMany(*from).empty()) {
      reporter.error(from->location(), "'from' lists no state", "leave it out to match any state");
    }
  }
  rule.to = fields.required("to", Kind::Text);
  rule.on = fields.optional("on", Kind::Text);
  rule.when = fields.optional("when", Kind::Text);
  rule.after = fields.number("after");
  rule.restart = fields.flag("restart");
  return rule;
}

TransitionsDocument readTransitions(const Json& json, Reporter& reporter) {
  TransitionsDocument transitions{json.key(), {}};
  if (!expectKind(json, Kind::Array, "a machine's transitions", reporter)) return transitions;
  for (const Json& rule : json.items()) transitions.rules.push_back(readRule(rule, reporter));
  return transitions;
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

}  // namespace

BehaviorDocument readBehavior(const Json& json, bool topOfFile, Reporter& reporter) {
  static constexpr std::string_view kKeys[] = {"name",        "uses",  "variables", "machines", "events", "structs",
                                               "transitions", "nodes", "etho",      "$schema",  "editor"};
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
  behavior.complete = reporter.count() == errors;

  if (topOfFile || fields.optional("etho") != nullptr) checkFileHeader(fields, reporter);
  if (const Json* name = fields.required("name", Kind::Text)) {
    behavior.name = name->name();
    expectName(behavior.name, "a behavior", reporter);
  }
  for (const Json& item : variables) behavior.variables.push_back(readVariable(item, reporter));
  for (const Json& item : machines) behavior.machines.push_back(MachineReader(reporter).read(item));
  for (const Json& item : events) behavior.events.push_back(readRecord(item, "an event", "parameter", reporter));
  for (const Json& item : structs) behavior.structs.push_back(readRecord(item, "a struct", "field", reporter));
  for (const Json& item : fields.items("transitions", Kind::Object)) {
    behavior.transitions.push_back(readTransitions(item, reporter));
  }
  const auto nodes = fields.items("nodes", Kind::Object);
  behavior.nodes.reserve(nodes.size());
  for (const Json& item : nodes) behavior.nodes.push_back(readNode(item, behavior.name.text, reporter));
  return behavior;
}

}  // namespace etho
