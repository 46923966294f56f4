// Reads a behavior's machines and their transitions.
#include "schema/machine_document.hpp"
#include <algorithm>
#include <unordered_set>

namespace etho {
namespace {

using Kind = Json::Kind;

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
    if (const Json* regions = json.find("regions")) {
      reporter_.error(regions->key().location, "only a state can have regions",
                      "put them in a state, or make each a machine");
      machine_.valid = false;
      return std::move(machine_);
    }
    const Fields fields(json, "a machine", {"states", "start", "scope", "clock"}, reporter_);
    machine_.global = readIsGlobal(fields, reporter_);
    machine_.clock = fields.optional("clock", Kind::Text);
    if (machine_.clock != nullptr && !machine_.global)
      reporter_.error(machine_.clock->key().location, "a local machine is on its behavior's clock");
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
    const Fields fields(json, "a state", {"states", "regions", "start", "history"}, reporter_);
    machine_.states[state].history = readHistory(fields.optional("history"));
    if (const Json* regions = fields.optional("regions")) {
      machine_.valid &= expectKind(*regions, Kind::Object, "'regions'", reporter_,
                                   R"(write { "legs": { "start": "stand", "states": ["stand", "run"] } })");
      if (regions->is(Kind::Object)) readRegions(state, *regions, fields);
      return;
    }
    if (machine_.states[state].history == History::Deep && fields.optional("states") == nullptr)
      reporter_.error(fields.optional("history")->location(), "a state without children has nothing to remember");
    readChildren(state, fields.optional("states"), fields);
  }

  History readHistory(const Json* json) {
    if (json == nullptr) return History::None;
    if (json->is(Kind::Bool)) return json->boolean() ? History::Shallow : History::None;
    if (!json->is(Kind::Text) || json->text() != "deep")
      reporter_.error(json->location(), R"('history' must be true, false or "deep")");
    return History::Deep;
  }

  void readRegions(int state, const Json& regions, const Fields& fields) {
    if (const Json* json = fields.optional(fields.optional("states") != nullptr ? "states" : "start"))
      reporter_.error(json->key().location, concat("a state with regions has no ", quote(json->key().text)),
                      "each region has its own");
    if (regions.items().empty()) reporter_.error(regions.location(), "'regions' lists no region");
    if (machine_.states[state].history == History::Shallow)
      reporter_.error(fields.optional("history")->location(),
                      "all of a state's regions are entered, so there is no child to remember",
                      R"(write "deep", or give a region its own 'history')");
    machine_.states[state].hasRegions = !regions.items().empty();
    for (const Json& region : regions.items()) readState(region, state);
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

std::vector<Name> readStates(const Fields& fields, std::string_view key, Reporter& reporter) {
  std::vector<Name> names;
  const Json* states = fields.optional(key);
  if (states == nullptr) return names;
  for (const Json& state : oneOrMany(*states)) {
    if (expectKind(state, Kind::Text, concat("a state in ", quote(key)), reporter)) names.push_back(state.name());
  }
  if (key == "from" && oneOrMany(*states).empty())
    reporter.error(states->location(), "'from' lists no state", "leave it out to match any state");
  return names;
}

void checkTriggers(const RuleDocument& rule, const Fields& fields, Reporter& reporter) {
  const std::array triggers = {rule.on, rule.key, rule.action};
  const auto count = triggers.size() - std::count(triggers.begin(), triggers.end(), nullptr);
  if (count > 1)
    reporter.error(rule.location, "a rule can have only one of 'on', 'key' and 'action'", "make a rule for each");
  if (count > 0 && rule.heldFor)
    reporter.error(fields.optional("for")->key().location, "a rule with 'on', 'key' or 'action' cannot have 'for'",
                   "'after' asks how long the state has been active");
  if (rule.buffer && *rule.buffer < 0)
    reporter.error(fields.optional("buffer")->location(), "'buffer' must be 0 or more seconds");
  if (rule.restart && rule.to == nullptr && fields.optional("then") != nullptr)
    reporter.error(fields.optional("restart")->key().location, "'restart' needs a 'to' beside it");
  if (rule.buffer && fields.optional("action") == nullptr)
    reporter.error(fields.optional("buffer")->key().location, "'buffer' needs an 'action' beside it");
}

RuleDocument readRule(const Json& json, const std::string& name, BehaviorDocument& behavior, Reporter& reporter) {
  const Fields fields(
      json, "a rule",
      {"from", "except", "to", "on", "key", "action", "buffer", "when", "after", "for", "restart", "then"}, reporter);
  const Json* then = fields.optional("then");
  RuleDocument rule;
  rule.location = json.location();
  rule.from = readStates(fields, "from", reporter);
  rule.except = readStates(fields, "except", reporter);
  rule.to = then != nullptr ? fields.optional("to", Kind::Text) : fields.required("to", Kind::Text);
  rule.on = fields.optional("on", Kind::Text);
  if (const Json* key = fields.optional("key"))
    rule.key =
        expectKind(*key, Kind::Text, "'key'", reporter, "for several keys, map them to an action") ? key : nullptr;
  rule.action = fields.optional("action", Kind::Text);
  rule.when = fields.optional("when", Kind::Text);
  rule.after = fields.number("after");
  rule.heldFor = fields.number("for");
  rule.buffer = fields.number("buffer");
  rule.restart = fields.flag("restart");
  checkTriggers(rule, fields, reporter);
  if (then == nullptr) return rule;

  rule.then = static_cast<uint32_t>(behavior.nodes.size());
  NodeDocument& node = behavior.nodes.emplace_back();
  node.id = {behavior.ruleNames.emplace_back(name), rule.location};
  node.then = then;
  node.isRule = true;
  node.on = rule.on;
  return rule;
}

}  // namespace

bool readIsGlobal(const Fields& fields, Reporter& reporter) {
  const Json* scope = fields.optional("scope", Kind::Text);
  if (scope == nullptr || scope->text() == "local") return false;
  if (scope->text() == "global") return true;
  return reporter.unknown(scope->name(), concat("unknown scope ", quote(scope->text())), [](Suggestion& suggestion) {
    suggestion.consider("local");
    suggestion.consider("global");
  }) == "global";
}

MachineDocument readMachine(const Json& json, Reporter& reporter) { return MachineReader(reporter).read(json); }

void readTransitions(const Json& json, BehaviorDocument& behavior, Reporter& reporter) {
  TransitionsDocument transitions{json.key(), {}};
  if (expectKind(json, Kind::Array, "a machine's transitions", reporter)) {
    for (const Json& rule : json.items())
      transitions.rules.push_back(
          readRule(rule, ruleName(json.key().text, transitions.rules.size()), behavior, reporter));
  }
  behavior.transitions.push_back(std::move(transitions));
}

}  // namespace etho
