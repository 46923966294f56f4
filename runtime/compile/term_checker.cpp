#include "runtime/compile/term_checker.hpp"

#include <algorithm>

#include "runtime/compile/scene_linker.hpp"

namespace etho {
namespace {

using Item = ExpressionItem::Kind;
using Kind = Term::Kind;

template <class Id>
std::optional<uint32_t> number(std::optional<Id> id) {
  return id ? std::optional(static_cast<uint32_t>(*id)) : std::nullopt;
}

Name portName(const ExpressionItem& item) {
  return {item.port, item.json->locate(item.port.data() - item.json->text().data(), item.port.size())};
}

bool namesSomething(Setting setting) { return setting >= Setting::Variable; }

}  // namespace

void CheckContext::reportUnknownNode(const Name& id) const {
  reporter.unknown(id, concat("unknown node ", quote(id.text)), [&](Suggestion& suggestion) {
    for (const Node& node : graph.nodes) suggestion.consider(node.document->id.text);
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
    case Item::Component: return typing_.component(operands[0], item);
    case Item::List: return typing_.list(operands, item);
    case Item::Join: return typing_.join(operands);
    case Item::Variable:
      if (const auto variable = context_.linker.variable({item.name, item.location()})) {
        return typing_.add(Kind::Variable, context_.program.variables[*variable].type, {}, {*number(variable)});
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
  } else {
    type = context_.registry.find(item.name);
  }
  Reporter& reporter = context_.reporter;
  if (type == nullptr) {
    context_.reportUnknownType({item.name, item.location()}, "function", true);
    return Typing::invalid();
  }
  if (type->kind != NodeKind::Pure) {
    reporter.error(item.location(), concat(quote(type->name), " is not a pure node, so an expression cannot call it"));
    return Typing::invalid();
  }
  const std::string_view spelling = item.kind == Item::Operator ? item.port : item.name;
  if (arguments.size() == type->inputs.size()) return pureTerm(apply(*type, arguments, spelling, item.location()));

  const auto isRequired = [](const Input& input) { return input.isRequired(); };
  if (arguments.size() > type->inputs.size() ||
      std::any_of(type->inputs.begin() + static_cast<ptrdiff_t>(arguments.size()), type->inputs.end(), isRequired)) {
    std::string ports;
    for (const Input& input : type->inputs) ports += (ports.empty() ? "" : ", ") + input.name;
    reporter.error(item.location(),
                   concat(quote(item.name), " takes ", type->inputs.size(),
                          type->inputs.size() == 1 ? " argument" : " arguments", ", not ", arguments.size()),
                   concat("write ", item.name, "(", ports, ")"));
    return Typing::invalid();
  }
  std::vector<Use> padded(arguments.begin(), arguments.end());
  padded.resize(type->inputs.size());
  return pureTerm(apply(*type, padded, spelling, item.location()));
}

TermId TermChecker::eventParameter(const ExpressionItem& item) {
  if (!hasEvent_) {
    context_.reporter.error(item.location(), "only the 'when' of a rule with 'on' can read @event",
                            "a node reads a parameter from its On event node: @id.parameter");
  } else if (item.port.empty()) {
    context_.reporter.error(item.location(), "name the parameter: @event.name");
  } else if (event_) {
    const Event& event = context_.program.events[*event_];
    if (const auto index = number(findParameter(event, portName(item), context_.reporter))) {
      return typing_.add(Kind::Parameter, event.parameters[*index].type, {}, {*number(event_)}, *index);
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
    if (item.port.empty() || item.port == "value") return node.value == kAbsent ? Typing::invalid() : node.value;
    const bool isComponent = item.port == "x" || item.port == "y" || item.port == "z";
    context_.reporter.error(portName(item).location, concat("a pure node has no output ", quote(item.port)),
                            isComponent ? concat("the name after the dot is a port; in an expression, write @",
                                                 printable(item.name), ".value.", item.port)
                                        : "its one output is 'value'");
    return Typing::invalid();
  }
  const TermId term = portOf(*id, item.port.empty() ? Name{{}, item.location()} : portName(item));
  if (term != Typing::invalid()) context_.graph.terms[term].location = item.location();
  return term;
}

TermId TermChecker::portOf(NodeId id, const Name& port) {
  const Node& node = context_.graph.nodes[id];
  const Program& program = context_.program;
  if (node.type->moreOutputs != PortSource::None && node.subject.id == kAbsent) return Typing::invalid();
  const auto found = [&](Type type, size_t index) {
    return typing_.add(Kind::Output, type, {}, {id}, static_cast<uint32_t>(index));
  };
  const std::vector<Output>& outputs = node.type->outputs;
  for (size_t i = 0; i < outputs.size(); ++i) {
    if (outputs[i].name == port.text) return found(Typing::substitute(outputs[i].type, node.generic), i);
  }
  const Event* event = nullptr;
  const Directory<VariableId>* variables = nullptr;
  if (node.type->moreOutputs == PortSource::EventParameters) {
    event = &program.events[static_cast<EventId>(node.subject.id)];
    if (const auto index = event->find(port.text)) return found(event->parameters[*index].type, *index);
  } else if (node.type->moreOutputs == PortSource::BehaviorVariables) {
    variables = &program.behaviors[static_cast<BehaviorId>(node.subject.id)].variables;
    if (const auto variable = lookUp(*variables, port.text)) {
      return found(program.variables[*variable].type, static_cast<size_t>(*variable));
    }
  }
  const std::string name = quote(node.document->id.text);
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

std::optional<uint32_t> TermChecker::lookUpSetting(Setting setting, const Name& name, const Subject& subject) {
  Linker& linker = context_.linker;
  switch (setting) {
    case Setting::Machine: return number(linker.machine(name));
    case Setting::Event: return number(linker.event(name));
    case Setting::Behavior: return number(linker.behavior(name));
    case Setting::State:
      if (subject.id == kAbsent) return std::nullopt;
      return findState(context_.program.machines[static_cast<MachineId>(subject.id)], name, context_.reporter);
    default: break;
  }
  const std::optional<VariableId> variable = linker.variable(name);
  const Type type = variable ? context_.program.variables[*variable].type : Type();
  if (!type.isValid()) return std::nullopt;
  if (setting == Setting::Variable || type.isList()) return number(variable);
  context_.reporter.error(name.location,
                          concat("the variable ", quote(name.text), " is ", withArticle(type), ", not a list"));
  return std::nullopt;
}

// Takes a setting that names something out of the inputs, and into the subject.
bool TermChecker::settle(const Input& input, Use& use, Subject& subject) {
  const Term term = typing_[use.term];
  const ExpressionItem& item = *use.item;
  use.term = kAbsent;
  if (input.setting == Setting::Machine && term.kind == Kind::Machine) {
    subject.id = term.subject.id;
    return true;
  }
  const bool isLiteral = item.kind == Item::Literal && item.json->is(Json::Kind::Text);
  if (!isLiteral && item.kind != Item::Quoted) {
    context_.reporter.error(item.location(),
                            concat(quote(input.name), " is settled at load, so it must be a name in quotes"),
                            input.setting == Setting::Machine ? "or wire it from a State machine node" : "");
    return false;
  }
  const Name name{isLiteral ? item.json->text() : item.name, item.location()};
  const std::optional<uint32_t> found = lookUpSetting(input.setting, name, subject);
  if (found) (input.setting == Setting::State ? subject.state : subject.id) = *found;
  return found.has_value();
}

bool TermChecker::checkLiteral(const Input& input, TermId term, const Use& use, const Subject& subject) {
  if (use.item == nullptr || (input.setting == Setting::None && !input.namesState)) return true;
  const bool isLiteral = typing_[term].isLiteral;
  if (input.namesState) return !isLiteral || lookUpSetting(Setting::State, use.item->json->name(), subject);
  if (typing_[term].kind != Kind::Constant) {
    context_.reporter.error(use.item->location(),
                            concat(quote(input.name), " is settled at load, so it must be a literal"));
    return false;
  }
  if (input.setting != Setting::Period || toDuration(context_.graph.constants[typing_[term].index].asFloat()) > 0) {
    return true;
  }
  context_.reporter.error(use.item->location(),
                          concat(quote(input.name), " must be above 0, and not so small that it rounds to 0"));
  return false;
}

const TermChecker::Application& TermChecker::apply(const NodeType& type, std::span<Use> inputs,
                                                   std::string_view spelling, Location location, const Subject& known) {
  Application& result = application_;
  result.subject = known;
  result.choice = {};
  result.inputs.assign(inputs.size(), kAbsent);
  std::optional<Type> generic;
  bool valid = true;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = type.inputs[i];
    if (inputs[i].term == kAbsent && input.fallback) inputs[i].term = typing_.constant(*input.fallback, true);
    if (inputs[i].term == Typing::invalid()) {
      valid = false;
    } else if (inputs[i].term != kAbsent && namesSomething(input.setting)) {
      valid = settle(input, inputs[i], result.subject) && valid;
    }
    if ((input.setting == Setting::Variable || input.setting == Setting::ListVariable) &&
        result.subject.id != kAbsent) {
      const Type variable = context_.program.variables[static_cast<VariableId>(result.subject.id)].type;
      generic = input.setting == Setting::Variable ? variable : variable.item();
    }
  }
  if (!valid) return result;

  const std::optional<Typing::Choice> choice = typing_.choose(type, inputs, generic);
  if (!choice) {
    typing_.reportMismatch(type, inputs, generic, spelling, location);
    return result;
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].term == kAbsent) continue;
    const Type needed = Typing::substitute(choice->overload->inputs[i], choice->generic);
    result.inputs[i] = typing_.convert(inputs[i], needed, type.inputs[i].name);
    valid = checkLiteral(type.inputs[i], result.inputs[i], inputs[i], result.subject) && valid;
  }
  if (valid) result.choice = *choice;
  return result;
}

TermId TermChecker::pureTerm(const Application& application) {
  const Overload* overload = application.choice.overload;
  if (overload == nullptr) return Typing::invalid();
  const Type type = Typing::substitute(overload->result, application.choice.generic);
  Kind kind = overload->joins ? Kind::Join : Kind::Node;
  if (type == kMachine) kind = Kind::Machine;
  const TermId term = typing_.add(kind, type, application.inputs, application.subject);
  if (term != Typing::invalid()) context_.graph.terms[term].overload = overload;
  return term;
}

}  // namespace etho
