#include "runtime/compile/node_checker.hpp"

#include <algorithm>

#include "runtime/compile/scene_linker.hpp"
#include "schema/fields.hpp"

namespace etho {
namespace {

using Item = ExpressionItem::Kind;

// Whether reading the node needs its inputs' types first.
bool takesTypeFromInputs(const Node& node) {
  if (node.type == nullptr) return false;
  const auto isGeneric = [](const Output& output) { return output.type.isGeneric(); };
  return node.is(NodeKind::Pure) || (node.type->with == PortSource::None &&
                                     std::any_of(node.type->outputs.begin(), node.type->outputs.end(), isGeneric));
}

class NodeChecker {
 public:
  explicit NodeChecker(CheckContext& context)
      : context_(context), graph_(context.graph), reporter_(context.reporter), terms_(context) {}

  void check() {
    parsed_.resize(graph_.nodes.size());
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) parse(id);
    for (NodeId id = 0; id < graph_.nodes.size(); ++id) checkAfterItsSources(id);
    if (graph_.function != nullptr) return checkResult(*graph_.function);
    for (const TransitionsDocument& transitions : graph_.document->transitions) checkRules(transitions);
  }

 private:
  enum class Progress : uint8_t { Waiting, Begun, Done };

  struct Parsed {
    Range items;
    uint32_t firstInput = 0;  // In `expressions_`: one for each of the type's inputs, then one for each in `with`.
    bool complete = true;     // False if an input is missing or mistyped.
    Progress progress = Progress::Waiting;
  };

  Reporter::Within within(NodeId id) {
    return {reporter_, graph_.document->name.text, graph_.nodes[id].document->id.text};
  }

  static std::span<const Json> membersOf(const Json* json) {
    return json != nullptr ? json->items() : std::span<const Json>();
  }

  Range parseExpressionOf(const Json& input) {
    const auto first = static_cast<uint32_t>(items_.size());
    parseInput(input, items_, reporter_);
    return {first, static_cast<uint32_t>(items_.size()) - first};
  }

  void parse(NodeId id) {
    Node& node = graph_.nodes[id];
    if (node.type == nullptr) return;
    const auto scope = within(id);
    Parsed& parsed = parsed_[id];
    parsed.items.first = static_cast<uint32_t>(items_.size());
    parsed.firstInput = static_cast<uint32_t>(expressions_.size());
    parsed.complete = node.document->valid;
    expressions_.resize(expressions_.size() + node.type->inputs.size());
    for (const Json& member : membersOf(node.document->in)) parseNamedInput(node, parsed, member);
    if (node.document->with != nullptr && node.type->with == PortSource::None) {
      parsed.complete = false;
      reporter_.error(node.document->with->key().location, concat(quote(node.type->name), " takes no 'with'"),
                      node.type->inputs.empty() ? "" : "its inputs go in 'in'");
    } else {
      for (const Json& member : membersOf(node.document->with)) expressions_.push_back(parseExpressionOf(member));
    }
    reportMissingInputs(node, parsed);
    parsed.items.size = static_cast<uint32_t>(items_.size()) - parsed.items.first;
  }

  void parseNamedInput(Node& node, Parsed& parsed, const Json& member) {
    const std::vector<Input>& inputs = node.type->inputs;
    const Name key = member.key();
    const auto isComment = [](const Input& one) { return one.name == "comment"; };
    if (key.text == "comment" && member.is(Json::Kind::Text) && std::none_of(inputs.begin(), inputs.end(), isComment))
      return;
    const std::optional<size_t> index = findInput(*node.type, key, reporter_);
    if (!index) {
      parsed.complete = false;
      return;
    }

    const Input* input = &inputs[*index];
    Range& expression = expressions_[parsed.firstInput + *index];
    if (input->setting != Setting::None && input->setting != Setting::Machine && member.is(Json::Kind::Object)) {
      reporter_.error(member.location(), concat(quote(key.text), " is settled at load, so it must be a literal"));
      expression = invalidExpression(member);
    } else if (namesVariable(input->setting) && member.is(Json::Kind::Text) &&
               member.text().find('[') != std::string_view::npos) {
      expression.first = static_cast<uint32_t>(items_.size());
      parseExpression(member, items_, reporter_);
      expression.size = static_cast<uint32_t>(items_.size()) - expression.first;
    } else if ((input->setting == Setting::Event || input->setting == Setting::Behavior) &&
               member.is(Json::Kind::Text)) {
      // Looked up now, since other nodes need the outputs that it decides.
      const bool found = terms_.lookUpSetting(input->setting, member.name(), node.subject);
      expression = found ? parseExpressionOf(member) : invalidExpression(member);
    } else {
      expression = parseExpressionOf(member);
    }
  }

  Range invalidExpression(const Json& json) {
    items_.emplace_back().json = &json;
    return {static_cast<uint32_t>(items_.size()) - 1, 1};
  }

  void reportMissingInputs(const Node& node, Parsed& parsed) {
    const bool explained = !parsed.complete;
    for (size_t i = 0; i < node.type->inputs.size(); ++i) {
      const Input& input = node.type->inputs[i];
      Range& expression = expressions_[parsed.firstInput + i];
      if (expression.size != 0 || !input.isRequired()) continue;
      if (!explained) {
        reporter_.error(node.document->id.location,
                        concat(quote(node.type->name), " needs the input ", quote(input.name)),
                        concat(R"(add "in": { ")", input.name, R"(": ... })"));
      }
      expression = invalidExpression(*node.document->type);
    }
  }

  // Depth first, on a stack of its own: a chain of data wires can be as long as the file.
  void checkAfterItsSources(NodeId root) {
    if (parsed_[root].progress != Progress::Waiting) return;
    parsed_[root].progress = Progress::Begun;
    path_ = {{root, 0}};
    while (!path_.empty()) {
      auto& [id, next] = path_.back();
      if (next == parsed_[id].items.size) {
        checkNode(id);
        parsed_[id].progress = Progress::Done;
        path_.pop_back();
        continue;
      }
      ExpressionItem& item = items_[parsed_[id].items.first + next++];
      const std::optional<NodeId> source = item.kind == Item::Output ? context_.findNode(item.name) : std::nullopt;
      if (!source || !takesTypeFromInputs(graph_.nodes[*source])) continue;
      if (parsed_[*source].progress == Progress::Begun) {
        reportCycle(item, *source);
      } else if (parsed_[*source].progress == Progress::Waiting) {
        parsed_[*source].progress = Progress::Begun;
        path_.emplace_back(*source, 0);
      }
    }
  }

  void reportCycle(ExpressionItem& item, NodeId source) {
    constexpr size_t kMostShown = 6;
    const auto nameOf = [&](NodeId id) { return quote(graph_.nodes[id].document->id.text); };
    std::string cycle = nameOf(source);
    for (size_t shown = 0; shown < path_.size(); ++shown) {
      const NodeId id = path_[path_.size() - 1 - shown].first;
      cycle = concat(shown == kMostShown ? "..." : nameOf(id), " reads ", cycle);
      if (id == source || shown == kMostShown) break;
    }
    const auto scope = within(path_.back().first);
    reporter_.error(item.location(), concat("the data wires form a cycle: ", cycle),
                    "keep the earlier value in a variable");
    item.kind = Item::Invalid;
  }

  Use evaluate(uint32_t expression) {
    const Range range = expressions_[expression];
    return range.size == 0 ? Use() : terms_.evaluate(range.of(items_));
  }

  void checkNode(NodeId id) {
    Node& node = graph_.nodes[id];
    if (node.type == nullptr) return;
    const auto scope = within(id);
    terms_.typing().setSite(id);
    const auto inputCount = static_cast<uint32_t>(node.type->inputs.size());
    inputs_.clear();
    for (uint32_t i = 0; i < inputCount; ++i) inputs_.push_back(evaluate(parsed_[id].firstInput + i));
    const TermChecker::Application& application =
        terms_.apply(*node.type, inputs_, node.type->name,
                     (node.document->isRule ? node.document->id : node.document->type->name()).location, node.subject);
    node.subject = application.subject;

    if (node.is(NodeKind::Pure)) {
      node.value = terms_.pureTerm(application);
      return;
    }
    node.inputs = {static_cast<uint32_t>(graph_.operands.size()), inputCount};
    for (uint32_t i = 0; i < inputCount; ++i) {
      // After an error, an input that the file gives still counts as there.
      const bool given = inputs_[i].term != kAbsent || !parsed_[id].complete;
      const bool lost = application.choice.overload == nullptr || !parsed_[id].complete;
      graph_.operands.push_back(lost && given ? Typing::invalid() : application.inputs[i]);
    }
    if (node.type->with != PortSource::None) checkArguments(node, parsed_[id].firstInput + inputCount);
  }

  void checkArguments(Node& node, uint32_t expression) {
    const Program& program = context_.program;
    node.with.first = static_cast<uint32_t>(graph_.arguments.size());
    for (const Json& member : membersOf(node.document->with)) {
      const Use use = evaluate(expression++);
      const auto add = [&](auto index, Type type) {
        graph_.arguments.push_back(
            {static_cast<uint32_t>(index), terms_.typing().convert(use, type, member.key().text)});
        ++node.with.size;
      };
      if (node.type->with == PortSource::FunctionOutputs) {
        if (const auto output = findOutput(member.key())) add(*output, program.variables[*output].type);
      } else if (node.subject.id == kAbsent) {
        continue;
      } else if (node.type->with == PortSource::EventParameters) {
        const Event& event = program.events[static_cast<EventId>(node.subject.id)];
        if (const auto index = findParameter(event, member.key(), reporter_))
          add(*index, event.parameters[*index].type);
      } else if (const auto variable =
                     findLocalVariable(program, static_cast<BehaviorId>(node.subject.id), member.key(), reporter_)) {
        add(*variable, program.variables[*variable].type);
      }
    }
  }

  std::optional<VariableId> findOutput(const Name& name) {
    if (graph_.function == nullptr) {
      reporter_.error(name.location, "only a function has outputs to return");
      return std::nullopt;
    }
    Directory<VariableId> outputs;
    for (const VariableId id : graph_.function->outputs) outputs[context_.program.variables[id].name] = id;
    return graph_.function->document->valid ? findIn(outputs, name, "output", reporter_) : std::nullopt;
  }

  void checkResult(const Function& function) {
    if (function.document->value == nullptr || !function.document->isPure) return;
    items_.clear();
    parseInput(*function.document->value, items_, reporter_);
    terms_.typing().setSite(static_cast<uint32_t>(graph_.nodes.size()));
    graph_.result =
        terms_.typing().convert(terms_.evaluate(items_), context_.program.variables[function.outputs[0]].type, "value");
  }

  void checkTrigger(const RuleDocument& document, Rule& rule) {
    const auto hear = [&rule](Trigger trigger, auto id) {
      rule.trigger = trigger;
      rule.heard = id ? static_cast<uint32_t>(*id) : kAbsent;
    };
    if (document.key != nullptr)
      hear(Trigger::KeyDown, std::optional(context_.program.key(document.key->text()).filter));
    if (document.action != nullptr) hear(Trigger::ActionDown, context_.linker.action(document.action->name()));
    if (document.on != nullptr) hear(Trigger::Event, context_.linker.event(document.on->name()));
  }

  void checkRules(const TransitionsDocument& transitions) {
    const std::optional<MachineId> machine = context_.linker.machine(transitions.machine);
    for (uint32_t number = 0; number < transitions.rules.size(); ++number) {
      const RuleDocument& document = transitions.rules[number];
      const std::string name = ruleName(transitions.machine.text, number);
      const Reporter::Within within(reporter_, graph_.document->name.text, name);
      Rule& rule = graph_.rules.emplace_back();
      rule.location = document.location;
      rule.machineName = transitions.machine.text;
      rule.number = number;
      rule.restart = document.restart;
      if (document.after) rule.after = toDuration(*document.after);
      if (document.heldFor) rule.heldFor = toDuration(*document.heldFor);
      if (document.buffer) rule.buffer = toDuration(*document.buffer);
      rule.then = document.then;
      checkTrigger(document, rule);
      if (document.when != nullptr) checkCondition(document, rule);
      if (!machine) continue;
      rule.machine = *machine;
      const auto state = [&](const Name& name) {
        return findState(context_.program.machines[*machine], name, reporter_).value_or(kNoState);
      };
      for (const Name& from : document.from) rule.from.push_back(state(from));
      for (const Name& except : document.except) rule.except.push_back(state(except));
      if (document.to != nullptr) rule.to = state(document.to->name());
    }
  }

  void checkCondition(const RuleDocument& document, Rule& rule) {
    items_.clear();
    parseExpression(*document.when, items_, reporter_);
    terms_.typing().setSite(graph_.siteOf(rule));
    const auto event = rule.heard != kAbsent ? std::optional(static_cast<EventId>(rule.heard)) : std::nullopt;
    const Use condition = terms_.evaluateCondition(items_, document.on != nullptr, event);
    rule.when = terms_.typing().convert(condition, kBool, "when");
  }

  CheckContext& context_;
  Graph& graph_;
  Reporter& reporter_;
  TermChecker terms_;
  Expression items_;
  std::vector<Range> expressions_;
  std::vector<Parsed> parsed_;
  std::vector<Use> inputs_;
  std::vector<std::pair<NodeId, uint32_t>> path_;
};

}  // namespace

void checkNodesAndRules(CheckContext& context) { NodeChecker(context).check(); }

}  // namespace etho
