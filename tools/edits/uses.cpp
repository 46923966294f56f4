#include "tools/edits/uses.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

#include "schema/expression.hpp"

namespace etho::tools {
namespace {

using Kind = NameUse::Kind;
using Item = ExpressionItem::Kind;

std::vector<std::string> variablesOf(SourceValue& function) {
  std::vector<std::string> names;
  for (const SourceValue& input : function.itemsOf("inputs")) names.push_back(input["name"].text());
  for (const char* key : {"outputs", "variables"}) {
    for (const SourceValue& variable : function.membersOf(key)) names.push_back(variable.name());
  }
  if (function.find("returns") != nullptr) names.emplace_back("value");
  return names;
}

// A string of the file as the loader parses it. `form` is "from", "expr" or "text".
class Parsed {
 public:
  Parsed(std::string_view form, const Token& token)
      : file_({"", concat("{\"", form, "\":", token.written, "}")}, reporter_), token_(token) {
    parseInput(*file_.root(), items_, reporter_);
  }

  const Expression& items() const { return items_; }
  size_t offsetOf(std::string_view part) const { return part.data() - string().text().data(); }
  size_t placeOf(const ExpressionItem& item) const { return token_.at + (item.location().at - string().location().at); }

 private:
  const Json& string() const { return file_.root()->items()[0]; }

  Reporter reporter_;
  JsonFile file_;
  const Token& token_;
  Expression items_;
};

// What is known of a value, as far as names go.
struct Meaning {
  std::string machineName() const { return texts.size() == 1 ? texts[0].name : machine; }

  std::vector<NameUse> texts = {};  // The literals that it can be, or that it lists.
  std::string machine = {};         // The one that it stands for.
  std::string stateOf = {};         // The machine whose state it names.
  std::string argument = {};        // The input that it is given to by name.
};

NameUse wholeOf(Token& token, SourceValue* wire = nullptr) {
  return {.name = token.text, .token = &token, .wire = wire};
}

class UseFinder {
 public:
  UseFinder(const GraphSource& graph, const Registry* registry, const std::set<std::string>& declared)
      : graph_(graph), registry_(registry), declared_(declared) {}

  std::vector<NameUse> find() {
    for (SourceValue& node : graph_.holder().membersOf("nodes")) nodes_.emplace(node.name(), &node);
    if (graph_.function != nullptr) {
      for (std::string& name : variablesOf(*graph_.function)) hidden_.insert(std::move(name));
      if (SourceValue* value = graph_.function->find("value")) readInput(*value, nullptr);
    } else {
      for (SourceValue& rules : graph_.behavior->membersOf("transitions")) readRules(rules);
      for (SourceValue& clock : graph_.behavior->membersOf("clocks")) readClock(clock);
    }
    for (SourceValue& node : graph_.holder().membersOf("nodes")) readNode(node);
    return std::move(uses_);
  }

 private:
  void add(Kind kind, NameUse use, const std::string& owner = {}) {
    if (kind == Kind::Variable && hidden_.contains(use.name)) return;
    use.kind = kind;
    use.owner = owner;
    uses_.push_back(std::move(use));
  }

  void addEach(Kind kind, std::span<SourceValue> texts, const std::string& owner = {}) {
    for (SourceValue& text : texts) {
      if (text.isText()) add(kind, wholeOf(text.token), owner);
    }
  }

  void addTexts(Kind kind, const Meaning& value, const std::string& owner = {}) {
    for (const NameUse& text : value.texts) add(kind, text, owner);
  }

  const NodeType* typeNamed(const std::string& name) const {
    return registry_ != nullptr && !declared_.contains(name) ? registry_->find(name) : nullptr;
  }

  SourceValue* nodeNamed(std::string_view id) const {
    const auto found = nodes_.find(id);
    return found != nodes_.end() ? found->second : nullptr;
  }

  const NodeType* typeOf(const SourceValue* node) const {
    return node != nullptr ? typeNamed((*node)["type"].text()) : nullptr;
  }

  // Follows wires back to the machine's name. They may be a long chain, or a cycle.
  std::string machineOf(const SourceValue* node) {
    std::vector<const SourceValue*> path;
    std::string name;
    while (node != nullptr) {
      const auto [entry, isNew] = machines_.try_emplace(node);
      name = entry->second;
      if (!isNew) break;
      path.push_back(node);
      const SourceValue& input = (*node)["in"]["machine"];
      name = input.isObject() ? input["value"].text() : input.text();
      const char* form = input["from"].isText() ? "from" : "expr";
      if (!input[form].isText()) break;
      const Parsed parsed(form, input[form].token);
      const ExpressionItem& first = parsed.items().front();
      if (first.kind == Item::Quoted) name = first.name;
      node = first.kind == Item::Output ? nodeNamed(first.name) : nullptr;
    }
    for (const SourceValue* passed : path) machines_[passed] = name;
    return name;
  }

  void readRules(SourceValue& rules) {
    add(Kind::Machine, wholeOf(rules.key));
    for (SourceValue& rule : rules.items) {
      for (const char* key : {"from", "except", "to"}) addEach(Kind::State, rule.itemsOf(key), rules.name());
      addEach(Kind::Event, rule.itemsOf("on"));
      if (rule["when"].isText()) evaluate("expr", rule.find("when")->token, nullptr);
      readTargets(rule.itemsOf("then"));
    }
  }

  void readClock(SourceValue& clock) {
    for (SourceValue& condition : clock.items) {
      addEach(Kind::Machine, condition.itemsOf("machine"));
      addEach(Kind::State, condition.itemsOf("state"), condition["machine"].text());
    }
  }

  void readTargets(std::span<SourceValue> targets) {
    for (SourceValue& target : targets) {
      if (!target.isText()) continue;
      NameUse use = wholeOf(target.token, &target);
      use.name = target.text().substr(0, target.text().find('.'));
      add(Kind::Node, use);
      const SourceValue* node = nodeNamed(use.name);
      const NodeType* type = typeOf(node);
      if (use.name == target.text() || type == nullptr || !type->stateEntries) continue;
      use.offset = use.name.size() + 1;
      use.name = target.text().substr(use.offset);
      add(Kind::State, use, machineOf(node));
    }
  }

  void readNode(SourceValue& node) {
    const NodeType* type = typeOf(&node);
    if (declared_.contains(node["type"].text())) addEach(Kind::Call, node.itemsOf("type"));
    std::vector<Meaning> arguments;
    for (SourceValue& input : node.membersOf("in")) {
      arguments.push_back(isPath(type, input) ? evaluate("expr", input.token, nullptr) : readInput(input, &input));
      arguments.back().argument = input.name();
    }
    const std::vector<Meaning> inputs = type != nullptr ? arrange(*type, arguments) : std::vector<Meaning>();
    if (type != nullptr) apply(*type, inputs);

    for (SourceValue& argument : node.membersOf("with")) {
      readInput(argument, &argument);
      if (type != nullptr && type->with == PortSource::BehaviorVariables)
        add(Kind::VariableOf, wholeOf(argument.key), node["in"]["behavior"].text());
    }
    const PortSource ports = type != nullptr ? type->moreExecOutputs : PortSource::None;
    for (SourceValue& output : node.membersOf("out")) {
      if (ports == PortSource::States) add(Kind::State, wholeOf(output.key, &output), machineOf(&node));
      if (ports == PortSource::Values) add(Kind::State, wholeOf(output.key, &output), inputs[0].stateOf);
      const bool isComment = output.name() == "comment" && output.isText() && ports == PortSource::None;
      if (!isComment) readTargets(output.oneOrMany());
    }
    readTargets(node.itemsOf("else"));
    readTargets(node.itemsOf("then"));
  }

  static bool isPath(const NodeType* type, const SourceValue& input) {
    const auto takesIt = [&](const Input& one) { return one.name == input.name() && namesVariable(one.setting); };
    return type != nullptr && input.text().find('[') != std::string::npos && std::ranges::any_of(type->inputs, takesIt);
  }

  Meaning readInput(SourceValue& input, SourceValue* wire) {
    for (const char* form : {"from", "expr", "text"}) {
      if (input[form].isText()) return evaluate(form, input.find(form)->token, wire);
    }
    Meaning meaning;
    for (SourceValue& literal : input.isObject() ? input.itemsOf("value") : input.oneOrMany()) {
      if (literal.isText()) meaning.texts.push_back(wholeOf(literal.token));
    }
    return meaning;
  }

  Meaning evaluate(std::string_view form, Token& token, SourceValue* wire) {
    const Parsed parsed(form, token);
    std::vector<Meaning> stack;
    for (const ExpressionItem& item : parsed.items()) {
      const auto useOf = [&](std::string_view part) {
        return NameUse{.name = std::string(part),
                       .token = &token,
                       .offset = part.empty() ? 0 : parsed.offsetOf(part),
                       .inExpression = form != "from",
                       .wire = parsed.items().size() == 1 && item.kind == Item::Output ? wire : nullptr};
      };
      const std::span<Meaning> operands = std::span(stack).last(item.operands);
      Meaning result;
      switch (item.kind) {
        case Item::Quoted:
        case Item::Plain: result.texts.push_back(useOf(item.name)); break;
        case Item::Variable: add(Kind::Variable, useOf(item.name)); break;
        case Item::Output: result = readOutput(useOf(item.name), useOf(item.port)); break;
        case Item::Component:
          add(Kind::Member, useOf(item.name));
          uses_.back().dotAt = parsed.placeOf(item);
          break;
        case Item::Call:
          if (declared_.contains(std::string(item.name))) add(Kind::Call, useOf(item.name));
          result = call(typeNamed(std::string(item.name)), operands);
          break;
        case Item::Operator:
          result = call(registry_ != nullptr ? registry_->find(item.name) : nullptr, operands);
          break;
        case Item::Named:
          result = std::move(operands[0]);
          result.argument = item.name;
          break;
        case Item::Join:
        case Item::List:
          if (item.kind == Item::List || operands.size() == 1) result = anyOf(operands);
          break;
        default: break;
      }
      stack.resize(stack.size() - item.operands);
      stack.push_back(std::move(result));
    }
    return std::move(stack.back());
  }

  static Meaning anyOf(std::span<const Meaning> choices) {
    Meaning result;
    for (const Meaning& choice : choices) {
      result.texts.insert(result.texts.end(), choice.texts.begin(), choice.texts.end());
      if (result.stateOf.empty()) result.stateOf = choice.stateOf;
    }
    return result;
  }

  Meaning readOutput(const NameUse& id, const NameUse& port) {
    add(Kind::Node, id);
    const SourceValue* node = nodeNamed(id.name);
    const NodeType* type = typeOf(node);
    if (type == nullptr) return {};
    if (type->moreOutputs == PortSource::BehaviorVariables)
      add(Kind::VariableOf, port, (*node)["in"]["behavior"].text());
    const auto namesState = [&](const Output& output) { return output.name == port.name && output.namesState; };
    if (std::ranges::any_of(type->outputs, namesState)) return {.stateOf = machineOf(node)};
    return resultOf(*type, machineOf(node));
  }

  static Meaning resultOf(const NodeType& type, const std::string& machine) {
    if (type.name == "State machine") return {.machine = machine};
    return {.stateOf = type.name == "Current state" ? machine : ""};
  }

  static std::vector<Meaning> arrange(const NodeType& type, std::span<Meaning> arguments) {
    std::vector<Meaning> inputs(type.inputs.size());
    for (size_t i = 0; i < arguments.size(); ++i) {
      const std::string& name = arguments[i].argument;
      const size_t index = name.empty() ? i : std::ranges::find(type.inputs, name, &Input::name) - type.inputs.begin();
      if (index < inputs.size()) inputs[index] = std::move(arguments[i]);
    }
    return inputs;
  }

  Meaning call(const NodeType* type, std::span<Meaning> arguments) {
    return type != nullptr ? apply(*type, arrange(*type, arguments)) : Meaning();
  }

  Meaning apply(const NodeType& type, std::span<const Meaning> inputs) {
    std::string machine;
    for (size_t i = 0; i < inputs.size(); ++i) {
      const Setting setting = type.inputs[i].setting;
      if (setting == Setting::Event) {
        addTexts(Kind::Event, inputs[i]);
      } else if (setting == Setting::Machine) {
        addTexts(Kind::Machine, inputs[i]);
        machine = inputs[i].machineName();
      } else if (setting == Setting::State || setting == Setting::Region || type.inputs[i].namesState) {
        addTexts(Kind::State, inputs[i], machine);
      } else if (namesVariable(setting) && inputs[i].texts.size() == 1) {
        NameUse use = inputs[i].texts[0];
        use.name = use.name.substr(0, use.name.find('.'));
        add(Kind::Variable, use);
      }
    }
    if (type.name == "Equal" || type.name == "Not equal" || type.name == "Contains") {
      addTexts(Kind::State, inputs[0], inputs[1].stateOf);
      if (type.name != "Contains") addTexts(Kind::State, inputs[1], inputs[0].stateOf);
    }
    return type.name == "Select" ? anyOf(inputs.subspan(1)) : resultOf(type, machine);
  }

  const GraphSource& graph_;
  const Registry* registry_;
  const std::set<std::string>& declared_;
  std::unordered_map<std::string_view, SourceValue*> nodes_;
  std::unordered_map<const SourceValue*, std::string> machines_;
  std::unordered_set<std::string> hidden_;
  std::vector<NameUse> uses_;
};

// A list of targets that has lost some is written as it would be by hand.
void sweepTargets(SourceValue& targets) {
  if (!targets.isArray() || std::erase_if(targets.items, [](auto& target) { return target.isDropped(); }) == 0) return;
  if (targets.items.empty()) targets.kind = SourceValue::Kind::Dropped;
  if (targets.items.size() == 1) targets.assign(targets.items[0]);
}

void sweepMembers(SourceValue& object) {
  if (std::erase_if(object.items, [](auto& member) { return member.isDropped(); }) != 0 && object.items.empty())
    object.kind = SourceValue::Kind::Dropped;
}

}  // namespace

std::vector<NameUse> findUses(const GraphSource& graph, const Registry* registry,
                              const std::set<std::string>& declared) {
  return UseFinder(graph, registry, declared).find();
}

bool hasVariable(SourceValue& function, std::string_view name) {
  return std::ranges::count(variablesOf(function), name) != 0;
}

void Splices::replace(Token& token, size_t offset, size_t length, const std::string& text) {
  byToken_[&token][offset] = {length, text};
}

void Splices::apply() {
  for (const auto& [token, changes] : byToken_) {
    Reporter reporter;
    const JsonFile old({"", token->written}, reporter);
    const auto writtenAt = [&](size_t offset) { return old.root()->locate(offset, 0).at; };
    Token changed{"\"", {}};
    const auto keep = [&](size_t from, size_t to) {  // With its escapes.
      changed.written.append(writtenAt(from), writtenAt(to));
      changed.text += old.root()->text().substr(from, to - from);
    };
    size_t done = 0;
    for (const auto& [offset, change] : changes) {
      keep(done, offset);
      changed.written += change.second;  // A name needs no escapes.
      changed.text += change.second;
      done = offset + change.first;
    }
    keep(done, token->text.size());
    changed.written += '"';
    *token = std::move(changed);
  }
  byToken_.clear();
}

void sweepWires(const GraphSource& graph) {
  for (SourceValue& node : graph.holder().membersOf("nodes")) {
    for (SourceValue& output : node.membersOf("out")) sweepTargets(output);
    for (SourceValue& member : node.items) member.isObject() ? sweepMembers(member) : sweepTargets(member);
    std::erase_if(node.items, [](auto& member) { return member.isDropped(); });
  }
  for (SourceValue& rules : graph.holder().membersOf("transitions")) {
    for (SourceValue& rule : rules.items) {
      SourceValue* then = rule.find("then");
      if (then == nullptr) continue;
      sweepTargets(*then);
      if (then->isDropped()) then->assign(SourceValue::array());  // The rule stays on the canvas, to be wired again.
    }
  }
}

}  // namespace etho::tools
