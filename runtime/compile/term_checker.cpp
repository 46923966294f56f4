#include "runtime/compile/term_checker.hpp"

#include <algorithm>

#include "runtime/compile/rule_reach.hpp"
#include "runtime/compile/scene_linker.hpp"

namespace etho {
namespace {

using Item = ExpressionItem::Kind;
using Kind = Term::Kind;

template <class Id>
std::optional<uint32_t> number(std::optional<Id> id) {
  return id ? std::optional(static_cast<uint32_t>(*id)) : std::nullopt;
}

std::string usageOf(const NodeType& type, std::string_view name) {
  std::string ports;
  for (const Input& input : type.inputs)
    ports += concat(ports.empty() ? "" : ", ", printable(input.name), type.makesStruct ? " = ..." : "");
  return concat("write ", name, "(", ports, ")");
}

Name portName(const ExpressionItem& item) {
  return {item.port, item.json->locate(item.port.data() - item.json->text().data(), item.port.size())};
}

}  // namespace

void CheckContext::reportUnknownNode(const Name& id) const {
  reporter.unknown(id, concat("unknown node ", quote(id.text)), [&](Suggestion& suggestion) {
    for (const Node& node : graph.nodes) {
      if (!node.document->isRule) suggestion.consider(node.document->id.text);
    }
  });
}

void CheckContext::reportUnknownType(const Name& name, std::string_view what, bool asFunction) const {
  const std::string message = concat("unknown ", what, " ", quote(name.text));
  const auto isHost = [](const NodeType& type) { return type.isHost(); };
  if (name.text.find(':') != std::string_view::npos &&
      std::none_of(registry.types().begin(), registry.types().end(), isHost)) {
    return reporter.error(name.location, message, std::string(kHostHint));
  }
  reporter.unknown(name, message, [&](Suggestion& suggestion) {
    for (const NodeType& known : registry.types()) {
      if (!asFunction || known.kind == NodeKind::Pure)
        suggestion.consider(asFunction ? snakeCase(known.name) : known.name);
    }
    linker.suggestDeclaredNodes(suggestion);
  });
}

Use TermChecker::evaluate(std::span<const ExpressionItem> expression) {
  stack_.clear();
  for (const ExpressionItem& item : expression) {
    const size_t first = stack_.size() - item.operands;
    const TermId term = evaluateItem(item, std::span(stack_).subspan(first));
    stack_.resize(first);
    stack_.push_back({term, &item});
  }
  return stack_.back();
}

Use TermChecker::evaluateCondition(std::span<const ExpressionItem> expression, bool hasEvent,
                                   std::optional<EventId> event) {
  hasEvent_ = hasEvent;
  event_ = event;
  const Use condition = evaluate(expression);
  hasEvent_ = false;
  return condition;
}

TermId TermChecker::evaluateItem(const ExpressionItem& item, std::span<Use> operands) {
  switch (item.kind) {
    case Item::Invalid: break;
    case Item::Literal: return typing_.literal(*item.json);
    case Item::Bool: return typing_.constant(item.integer != 0);
    case Item::Int: return typing_.constant(item.integer);
    case Item::Float: return typing_.constant(item.number);
    case Item::Quoted:
    case Item::Plain: return typing_.constant(item.text());
    case Item::None: return typing_.constant(Instance());
    case Item::Output: return output(item);
    case Item::Call:
    case Item::Operator: return call(item, operands);
    case Item::Component: return member(operands[0], item);
    case Item::Named: return operands[0].term;
    case Item::List: return typing_.list(operands, item);
    case Item::Join: return typing_.join(operands);
    case Item::Variable:
      if (const auto variable = context_.linker.variable({item.name, item.location()})) {
        return typing_.add(Kind::Variable, context_.program.variables[*variable].type, {}, subjectOf(*variable));
      }
  }
  return Typing::invalid();
}

TermId TermChecker::call(const ExpressionItem& item, std::span<Use> arguments) {
  const NodeType* type = nullptr;
  if (item.kind == Item::Operator) {
    const auto [entry, isNew] = operators_.try_emplace(item.name.data());
    if (isNew) entry->second = context_.registry.find(item.name);
    type = entry->second;
    if (item.port == "[]" && typing_[arguments[0].term].type.isMap()) type = context_.registry.find("Map get");
  } else {
    type = context_.findType({item.name, item.location()});
  }
  Reporter& reporter = context_.reporter;
  if (type == nullptr) {
    context_.reportUnknownType({item.name, item.location()}, "function", true);
    return Typing::invalid();
  }
  if (type->kind != NodeKind::Pure) {
    if (!type->overloads.empty())
      reporter.error(item.location(), concat(quote(type->name), " is not a pure node, so an expression cannot call it"),
                     type->function ? "a function is pure if it has 'returns'"
                                    : "run it as a node, and read its output as @id.port");
    return Typing::invalid();
  }
  const std::string_view spelling = item.kind == Item::Operator ? item.port : item.name;
  std::vector<Use> inputs(type->inputs.size());
  return arrange(*type, item, arguments, inputs) ? pureTerm(apply(*type, inputs, spelling, item.location()))
                                                 : Typing::invalid();
}

// Gives each argument to its input: in order, and then by name. A struct's come by name, after one to copy if any.
bool TermChecker::arrange(const NodeType& type, const ExpressionItem& call, std::span<const Use> arguments,
                          std::vector<Use>& inputs) {
  Reporter& reporter = context_.reporter;
  const Type made = type.overloads.empty() ? Type() : type.overloads[0].result;
  if (!made.isValid()) return false;
  const auto isNamed = [](const Use& use) { return use.item->kind == Item::Named; };
  const auto inOrder =
      static_cast<size_t>(std::find_if(arguments.begin(), arguments.end(), isNamed) - arguments.begin());
  const auto wrong = [&](Location place, const std::string& message) {
    reporter.error(place, message, usageOf(type, call.name));
    return false;
  };
  const auto wrongCount = [&] {
    return wrong(call.location(), concat(quote(call.name), " takes ", inputs.size(),
                                         inputs.size() == 1 ? " argument" : " arguments", ", not ", arguments.size()));
  };

  if (type.makesStruct && inOrder > 0) {
    if (arguments[0].term == Typing::invalid()) return false;
    if (inOrder > 1 || typing_[arguments[0].term].type != made)
      return wrong(call.location(), "the fields of a struct are given by name");
    for (size_t i = 0; i < inputs.size(); ++i)
      inputs[i] = {typing_.part(arguments[0].term, made.fields()[i]), arguments[0].item};
  } else if (inOrder > inputs.size()) {
    return wrongCount();
  } else {
    std::copy_n(arguments.begin(), inOrder, inputs.begin());
  }

  std::vector<bool> given(inputs.size());
  std::fill_n(given.begin(), type.makesStruct ? 0 : inOrder, true);
  for (const Use& argument : arguments.subspan(inOrder)) {
    const ExpressionItem& item = *argument.item;
    if (!isNamed(argument)) return wrong(item.location(), "after a named argument, each needs a name");
    const std::optional<size_t> index = findInput(type, {item.name, item.location()}, reporter);
    if (!index) return false;
    if (given[*index]) return wrong(item.location(), concat(quote(item.name), " is given twice"));
    given[*index] = true;
    inputs[*index] = {argument.term, &item - 1};
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (given[i] || !type.inputs[i].isRequired()) continue;
    return inOrder == arguments.size()
               ? wrongCount()
               : wrong(call.location(), concat(quote(call.name), " needs the argument ", quote(type.inputs[i].name)));
  }
  return true;
}

TermId TermChecker::member(const Use& owner, const ExpressionItem& item) {
  const Type type = typing_[owner.term].type;
  if (!type.isInstance()) return typing_.component(owner, item);

  const Program& program = context_.program;
  const Name name{item.name, item.location()};
  const std::optional<BehaviorId> behavior = lookUp(program.behaviorsByName, type.behavior());
  if (!behavior) {
    context_.reporter.error(
        name.location, "only an instance of a known behavior has variables to read",
        concat("declare it as instance<BEHAVIOR>, or write as(..., 'BEHAVIOR').", printable(name.text)));
  } else if (const auto id = findIn(program.behaviors[*behavior].variables, name, "variable", context_.reporter)) {
    const Variable& variable = program.variables[*id];
    if (variable.isPublic) {
      const TermId term = typing_.add(Kind::Peek, variable.type, {&owner.term, 1}, subjectOf(*id));
      if (term != Typing::invalid()) context_.graph.terms[term].location = name.location;  // For renaming.
      return term;
    }
    context_.reporter.error(name.location,
                            concat("the variable ", quote(name.text), " of ", quote(type.behavior()), " is not public"),
                            R"(add "public": true to it)");
  }
  return Typing::invalid();
}

TermId TermChecker::eventParameter(const ExpressionItem& item) {
  if (!hasEvent_ && rulesBefore_.empty()) rulesBefore_ = findRulesBefore(context_);
  const NodeId rule = !hasEvent_ && typing_.site() < rulesBefore_.size() ? rulesBefore_[typing_.site()] : kAbsent;
  if (rule == kSeveralRules) {
    context_.reporter.error(item.location(),
                            "several rules with 'on' lead to this node, so @event could be any of theirs",
                            "give each rule a node of its own");
  } else if (!hasEvent_ && rule == kAbsent) {
    context_.reporter.error(item.location(),
                            "only the 'when' of a rule with 'on', and the exec nodes after its 'then', can read @event",
                            "a node reads a parameter from its On event node: @id.parameter");
  } else if (item.port.empty()) {
    context_.reporter.error(item.location(), "name the parameter: @event.name");
  } else if (!hasEvent_) {
    return portOf(rule, portName(item), item.location());
  } else if (event_) {
    const Event& event = context_.program.events[*event_];
    if (item.port == "sender" && !event.find(item.port)) return typing_.add(Kind::Sender, kInstance);
    if (const auto index = number(findParameter(event, portName(item), context_.reporter))) {
      return typing_.add(Kind::Parameter, event.parameters[*index].type, {}, subjectOf(*event_), *index);
    }
  }
  return Typing::invalid();
}

TermId TermChecker::output(const ExpressionItem& item) {
  const std::optional<NodeId> id = context_.findNode(item.name);
  if (!id) {
    if (item.name == "event") return eventParameter(item);
    context_.reportUnknownNode({item.name, item.location()});
    return Typing::invalid();
  }
  const Node& node = context_.graph.nodes[*id];
  if (node.type == nullptr) return Typing::invalid();
  if (node.is(NodeKind::Pure)) {
    context_.graph.nodes[*id].isRead = true;
    if (item.port.empty() || item.port == "value") return node.value == kAbsent ? Typing::invalid() : node.value;
    const bool isComponent = item.port == "x" || item.port == "y" || item.port == "z";
    context_.reporter.error(portName(item).location, concat("a pure node has no output ", quote(item.port)),
                            isComponent ? concat("the name after the dot is a port; in an expression, write @",
                                                 printable(item.name), ".value.", item.port)
                                        : "its one output is 'value'");
    return Typing::invalid();
  }
  return portOf(*id, item.port.empty() ? Name{{}, item.location()} : portName(item), item.location());
}

TermId TermChecker::portOf(NodeId id, const Name& port, Location place) {
  const Node& node = context_.graph.nodes[id];
  const Program& program = context_.program;
  if (node.type->moreOutputs != PortSource::None && node.subject.id == kAbsent) return Typing::invalid();
  const auto found = [&](Type type, size_t index) {
    const TermId term = typing_.add(Kind::Output, type, {}, subjectOf(id), static_cast<uint32_t>(index));
    if (term != Typing::invalid()) context_.graph.terms[term].location = place;
    return term;
  };
  const std::vector<Output>& outputs = node.type->outputs;
  const Event* event = nullptr;
  const Directory<VariableId>* variables = nullptr;
  if (node.type->moreOutputs == PortSource::EventParameters) {
    event = &program.events[static_cast<EventId>(node.subject.id)];
    if (const auto index = event->find(port.text))
      return found(event->parameters[*index].type, outputs.size() + *index);
  } else if (node.type->moreOutputs == PortSource::BehaviorVariables) {
    variables = &program.behaviors[static_cast<BehaviorId>(node.subject.id)].variables;
    if (const auto variable = lookUp(*variables, port.text)) {
      return found(program.variables[*variable].type, static_cast<size_t>(*variable));
    }
  }
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].name == port.text) return found(substitute(outputs[i].type, node.subject.generic), i);
  }

  const std::string name = quote(node.document->id.text);
  if (node.type->trigger == Trigger::Call && !port.text.empty()) {
    context_.reporter.error(port.location, concat("the node ", name, " has no data outputs"),
                            concat("a function's inputs are variables: write ", printable(port.text)));
    return Typing::invalid();
  }
  context_.reporter.unknown(port,
                            port.text.empty() ? concat(name, " is not a pure node, so the wire must name its output")
                                              : concat("the node ", name, " has no data output ", quote(port.text)),
                            [&](Suggestion& suggestion) {
                              for (const Output& output : outputs) suggestion.consider(output.name);
                              for (size_t i = 0; event != nullptr && i < event->parameters.size(); ++i) {
                                suggestion.consider(event->parameters[i].name);
                              }
                              if (variables == nullptr) return;
                              for (const auto& entry : *variables) suggestion.consider(entry.first);
                            });
  return Typing::invalid();
}

std::optional<size_t> findInput(const NodeType& type, const Name& name, Reporter& reporter) {
  for (size_t i = 0; i < type.inputs.size(); ++i) {
    if (type.inputs[i].name == name.text) return i;
  }
  reporter.unknown(name, concat(quote(type.name), " has no input ", quote(name.text)), [&](Suggestion& suggestion) {
    for (const Input& known : type.inputs) suggestion.consider(known.name);
  });
  return std::nullopt;
}

}  // namespace etho
