// Fits terms to a node's inputs, and looks up what its settings name.
#include <algorithm>
#include "runtime/compile/path.hpp"
#include "runtime/compile/scene_linker.hpp"
#include "runtime/compile/term_checker.hpp"
#include "runtime/value/literal.hpp"

namespace etho {
namespace {

using Item = ExpressionItem::Kind;
using Kind = Term::Kind;

template <class Id>
bool name(Subject& subject, std::optional<Id> id) {
  if (id) subject.id = static_cast<uint32_t>(*id);
  return id.has_value();
}

}  // namespace

// Goes through the names in `path` from `first` on, which dots keep apart.
bool TermChecker::followFields(const Name& path, size_t first, Type& type, uint16_t& offset) {
  while (first <= path.text.size()) {
    const std::string_view part = path.text.substr(first, path.text.find('.', first) - first);
    const std::optional<Field> field = findField(type, part);
    if (!field || type == kQuat) {
      if (field) context_.reporter.error(path.location, "a quaternion can only be set as a whole");
      if (!field) reportMissingField(type, {part, path.location}, context_.reporter);
      return false;
    }
    type = field->type;
    offset += field->offset;
    first += part.size() + 1;
  }
  return true;
}

bool TermChecker::lookUpVariable(Setting setting, const Name& path, Subject& subject) {
  const std::string_view first = path.text.substr(0, path.text.find('.'));
  const std::optional<VariableId> variable = context_.linker.variable({first, path.location});
  Type type = variable ? context_.program.variables[*variable].type : Type();
  if (type.isInstance() && first != path.text) {
    context_.reporter.error(path.location, "another instance's variables can only be read", "send it an event");
    return false;
  }
  if (!type.isValid() || !followFields(path, first.size() + 1, type, subject.offset)) return false;
  return takeVariable(setting, path, *variable, type, subject);
}

bool TermChecker::takeVariable(Setting setting, const Name& path, VariableId variable, Type type, Subject& subject) {
  const bool needsList = setting == Setting::ListVariable;
  if (needsList ? !type.isList() : setting == Setting::MapVariable && !type.isMap()) {
    context_.reporter.error(path.location, concat("the variable ", quote(path.text), " is ", withArticle(type),
                                                  needsList ? ", not a list" : ", not a map"));
    return false;
  }
  subject.part = type;
  subject.generic = needsList ? type.item() : type;
  subject.id = static_cast<uint32_t>(variable);
  return true;
}

bool TermChecker::lookUpSetting(Setting setting, const Name& written, Subject& subject) {
  Linker& linker = context_.linker;
  switch (setting) {
    case Setting::Machine: return name(subject, linker.machine(written));
    case Setting::Event: return name(subject, linker.event(written));
    case Setting::Action: return name(subject, linker.action(written));
    case Setting::Axis: return name(subject, linker.axis(written));
    case Setting::Clock: {
      const std::optional<ClockId> clock = linker.clock(written);
      if (clock != ClockId::Real) return name(subject, clock);
      context_.reporter.error(written.location, std::string(kRealClockRule));
      return false;
    }
    case Setting::Behavior:
      if (!name(subject, linker.behavior(written))) return false;
      subject.generic = Type::instanceOf(written.text);
      return true;
    case Setting::Region: {
      if (!lookUpSetting(Setting::State, written, subject)) return false;
      const StateTree& tree = *context_.program.machines[static_cast<MachineId>(subject.id)].tree;
      if (!tree[tree[subject.state].parent].regions.empty()) return true;
      context_.reporter.error(written.location, concat("the state ", quote(written.text), " is no region"),
                              "in_state() asks whether a state is active");
      return false;
    }
    case Setting::State:
      if (subject.id == kAbsent) return false;
      subject.state =
          findState(context_.program.machines[static_cast<MachineId>(subject.id)], written, context_.reporter)
              .value_or(kNoState);
      return subject.state != kNoState;
    case Setting::Field: return subject.id != kAbsent && followFields(written, 0, subject.generic, subject.fieldOffset);
    default: return lookUpVariable(setting, written, subject);
  }
}

// Takes a setting that names something out of the inputs, and into the subject.
bool TermChecker::settle(const Input& input, Use& use, Subject& subject) {
  const Term term = typing_[use.term];
  const ExpressionItem& item = *use.item;
  const TermId id = std::exchange(use.term, kAbsent);
  if (namesVariable(input.setting) && item.kind != Item::Literal && item.kind != Item::Quoted) {
    const Name written = item.json->name();
    if (const std::optional<Path> path = Path::of(context_.graph, id)) {
      application_.inputs[0] = id;
      return takeVariable(input.setting, written, path->variable, term.type, subject);
    }
    context_.reporter.error(written.location,
                            concat(quote(input.name), " must name a variable of this behavior, or a part of one"),
                            "write it like 'hp', 'stats.hp' or 'grid[y][x]', in quotes");
    return false;
  }
  if (input.setting == Setting::Machine && term.kind == Kind::Machine) {
    subject.id = term.subject.id;
    return true;
  }

  const bool isLiteral = item.kind == Item::Literal && item.json->is(Json::Kind::Text);
  if (isLiteral || item.kind == Item::Quoted)
    return lookUpSetting(input.setting, {isLiteral ? item.json->text() : item.name, item.location()}, subject);
  context_.reporter.error(item.location(),
                          concat(quote(input.name), " is settled at load, so it must be a name in quotes"),
                          input.setting == Setting::Machine ? "or wire it from a State machine node" : "");
  return false;
}

bool TermChecker::checkLiteral(const Input& input, TermId term, const Use& use, Subject subject) {
  if (term == Typing::invalid()) return false;
  if (use.item == nullptr || (input.setting == Setting::None && !input.namesState)) return true;
  if (input.namesState)
    return !typing_[term].isLiteral || lookUpSetting(Setting::State, use.item->json->name(), subject);

  Reporter& reporter = context_.reporter;
  const Location place = use.item->location();
  if (typing_[term].kind != Kind::Constant) {
    reporter.error(place, concat(quote(input.name), " is settled at load, so it must be a literal"));
    return false;
  }
  context_.graph.terms[term].isLiteral = true;
  const Value& value = context_.graph.constants[typing_[term].index];
  if (input.setting == Setting::Period && toDuration(value.asFloat()) == 0) {
    reporter.error(place, concat(quote(input.name), " must be above 0, and not so small that it rounds to 0"));
    return false;
  }
  if (input.setting != Setting::Choice || std::count(input.choices.begin(), input.choices.end(), value.asText()) != 0)
    return true;
  reporter.unknown({value.asText(), place}, concat(quote(input.name), " cannot be ", quote(value.asText())),
                   [&](Suggestion& suggestion) {
                     for (const std::string& choice : input.choices) suggestion.consider(choice);
                   });
  return false;
}

const TermChecker::Application& TermChecker::apply(const NodeType& type, std::span<Use> inputs,
                                                   std::string_view spelling, Location location, const Subject& known) {
  Application& result = application_;
  result.subject = known;
  result.choice = {};
  result.type = &type;
  result.inputs.assign(inputs.size(), kAbsent);
  if (type.function) result.subject.id = *type.function;
  if (type.ofOwnBehavior) result.subject.generic = Type::instanceOf(context_.graph.document->name.text);

  bool valid = true;
  for (size_t i = 0; i < inputs.size(); ++i) {
    const Input& input = type.inputs[i];
    if (inputs[i].term == kAbsent && input.fallback && input.setting >= Setting::Variable) {
      valid = lookUpSetting(input.setting, {input.fallback->asText(), location}, result.subject) && valid;
      continue;
    }
    if (inputs[i].term == kAbsent && input.fallback) inputs[i].term = typing_.constant(*input.fallback, true);
    if (inputs[i].term == Typing::invalid()) {
      valid = false;
    } else if (inputs[i].term != kAbsent && input.setting >= Setting::Variable) {
      valid = settle(input, inputs[i], result.subject) && valid;
    }
  }
  if (!valid) return result;

  const auto generic = result.subject.generic.isValid() ? std::optional(result.subject.generic) : std::nullopt;
  const std::optional<Typing::Choice> choice = typing_.choose(type, inputs, generic);
  if (!choice) {
    typing_.reportMismatch(type, inputs, generic, spelling, location);
    return result;
  }
  if (substitute(choice->overload->result, choice->generic).nesting() > Type::kDeepest) {
    context_.reporter.error(location, concat("lists are nested more than ", Type::kDeepest, " deep"));
    return result;
  }
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].term == kAbsent) continue;
    result.inputs[i] =
        typing_.convert(inputs[i], substitute(choice->overload->inputs[i], choice->generic), type.inputs[i].name);
    Term& term = context_.graph.terms[result.inputs[i]];
    if (inputs[i].item != nullptr && (term.kind == Kind::Constant || term.kind == Kind::List))
      term.location = inputs[i].item->location();
    valid = checkLiteral(type.inputs[i], result.inputs[i], inputs[i], result.subject) && valid;
  }
  if (!valid) return result;
  result.choice = *choice;
  const bool namesNoGeneric = choice->generic == kAny && !choice->overload->inputs.empty();
  result.subject.generic = namesNoGeneric ? choice->overload->inputs[0] : choice->generic;
  return result;
}

TermId TermChecker::pureTerm(const Application& application) {
  const Overload* overload = application.choice.overload;
  if (overload == nullptr) return Typing::invalid();
  const Type type = substitute(overload->result, application.choice.generic);
  Kind kind = overload->joins ? Kind::Join : Kind::Node;
  if (type == kMachine) kind = Kind::Machine;
  if (application.type->function) kind = Kind::Call;
  const TermId term = typing_.add(kind, type, application.inputs, application.subject);
  if (term == Typing::invalid()) return term;
  context_.graph.terms[term].overload = overload;
  context_.graph.terms[term].nodeType = application.type;
  return term;
}

}  // namespace etho
