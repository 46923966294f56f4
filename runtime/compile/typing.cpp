#include "runtime/compile/typing.hpp"

#include <algorithm>

#include "runtime/value/literal.hpp"

namespace etho {
namespace {

using Kind = Term::Kind;

// What T would have to be for a value of type `actual` to fit `pattern`.
std::optional<Type> candidateFor(Type pattern, Type actual) {
  if (pattern == kAnyMap) return actual.isMap() ? std::optional(actual) : std::nullopt;
  if (pattern.base() != Type::Base::Any || actual.depth() < pattern.depth()) return std::nullopt;
  if (!actual.isValid() || actual == kMachine) return std::nullopt;
  const Type generic = actual.withDepth(actual.depth() - pattern.depth());
  return generic == kEmptyList.item() ? kInt : generic;  // [] has no item to tell.
}

std::string conversionHint(Type from, Type to) {
  if (from.isInstance() && to.isInstance())
    return concat("write as(..., ", quote(to.behavior()), "), which gives none for any other instance");
  if (from == kFloat && to == kInt) return "use floor(), ceil() or round(); div(a, b) divides ints";
  if (to == kText && from != kMachine) return R"(use to_text(), or write { "text": "... {value} ..." })";
  if (to == kBool && (from == kInt || from == kFloat)) return "compare it, as in x != 0";
  if (to.isVector() && from.isList()) return concat("[...] in an expression is a list; write ", to.name(), "(...)");
  return "";
}

// An overload that has a type of list for the node's list variable is only for a T of those items.
bool admits(const NodeType& node, const Overload& overload, std::optional<Type> generic) {
  if (!generic || node.inputs.empty() || node.inputs[0].setting != Setting::ListVariable) return true;
  return !overload.inputs[0].isList() || overload.inputs[0].item() == *generic;
}

std::string listOfTypes(const NodeType& node, std::span<const Type> types) {
  std::string out;
  for (size_t i = 0; i < types.size(); ++i) {
    if (node.inputs[i].setting == Setting::None && types[i].isValid())
      out += (out.empty() ? "" : ", ") + types[i].name();
  }
  return "(" + out + ")";
}

}  // namespace

Typing::Typing(Graph& graph, Reporter& reporter) : graph_(graph), reporter_(reporter) { graph.terms.emplace_back(); }

TermId Typing::add(Kind kind, Type type, std::span<const TermId> operands, Subject subject, uint32_t index) {
  if (!type.isValid() && kind != Kind::Literal) return invalid();
  reporter_.spend(1);
  Term& term = graph_.terms.emplace_back();
  term.kind = kind;
  term.type = type;
  term.operands = {static_cast<uint32_t>(graph_.operands.size()), static_cast<uint32_t>(operands.size())};
  term.subject = subject;
  term.index = index;
  term.site = site_;
  graph_.operands.insert(graph_.operands.end(), operands.begin(), operands.end());
  return static_cast<TermId>(graph_.terms.size() - 1);
}

TermId Typing::constant(Value value, bool isLiteral) {
  const TermId term = add(Kind::Constant, value.type(), {}, {}, static_cast<uint32_t>(graph_.constants.size()));
  graph_.terms[term].isLiteral = isLiteral;
  if (value.type().isStruct()) reporter_.spend(value.countParts());
  graph_.constants.push_back(std::move(value));
  return term;
}

TermId Typing::literal(const Json& json) {
  const TermId term = add(Kind::Literal, naturalType(json));
  graph_.terms[term].json = &json;
  return term;
}

bool Typing::expectValue(const Use& use) {
  if (use.term == invalid()) return false;
  if ((*this)[use.term].type == kMachine) {
    reporter_.error(use.item->location(), "a machine can only be wired into a 'machine' input",
                    "Current state gives the name of its state");
    return false;
  }
  if (!(*this)[use.term].type.isValid()) {
    const bool isObject = (*this)[use.term].json->is(Json::Kind::Object);
    reporter_.error(use.item->location(), isObject ? "nothing here says which map or struct this is"
                                                   : "the items of a list must be literals of one type");
    return false;
  }
  return true;
}

TermId Typing::list(std::span<const Use> items, const ExpressionItem& written) {
  Type type = kEmptyList.item();
  std::vector<TermId> operands;
  for (const Use& item : items) {
    if (!expectValue(item)) return invalid();
    const Type common = commonType(type, (*this)[item.term].type);
    type = common.isValid() ? common : type;
    operands.push_back(item.term);
  }
  for (const Use& item : items) {
    if (cost(item.term, type)) continue;
    reporter_.error(item.item->location(), concat("the items of a list must be of one type, but this is ",
                                                  withArticle((*this)[item.term].type), ", not ", withArticle(type)));
    return invalid();
  }
  if (type.nesting() >= Type::kDeepest) {
    reporter_.error(written.location(), concat("lists are nested more than ", Type::kDeepest, " deep"));
    return invalid();
  }
  return add(Kind::OpenList, type.list(), operands);
}

TermId Typing::component(const Use& vector, const ExpressionItem& written) {
  if (vector.term == invalid()) return invalid();
  const Type type = (*this)[vector.term].type;
  if (const std::optional<Field> field = findField(type, written.name)) return part(vector.term, *field);
  reportMissingField(type, {written.name, written.location()}, reporter_);
  return invalid();
}

TermId Typing::join(std::span<const Use> parts) {
  std::vector<TermId> operands;
  for (const Use& part : parts) {
    operands.push_back(expectValue(part) ? converted(part.term, (*this)[part.term].type) : invalid());
  }
  if (std::find(operands.begin(), operands.end(), invalid()) != operands.end()) return invalid();
  if (operands.size() == 1 && (*this)[operands[0]].type == kText) return operands[0];
  return add(Kind::Join, kText, operands);
}

// Recurses into lists only, whose depth is bounded.
std::optional<int> Typing::cost(TermId term, Type type) const {
  const Term& from = (*this)[term];
  if (from.kind == Kind::Literal) return conversionCost(*from.json, type);
  const bool isNone = from.kind == Kind::Constant && from.type == kInstance;
  if (from.type == type) {
    if (from.kind != Kind::OpenList) return 0;
  } else if ((from.type == kInt && type == kFloat) || (isNone && (type.isHost() || type.isInstance())) ||
             (from.type.untyped() == type && from.kind != Kind::OpenList)) {
    return 1;
  } else if (from.kind != Kind::OpenList) {
    const bool holdsNothing = from.type.base() == Type::Base::Nothing && from.type.depth() <= type.depth();
    return holdsNothing ? std::optional(0) : std::nullopt;
  }
  if (!type.isList()) return std::nullopt;
  int most = 0;
  for (const TermId item : from.operands.of(graph_.operands)) {
    const std::optional<int> itemCost = cost(item, type.item());
    if (!itemCost) return std::nullopt;
    most = std::max(most, *itemCost);
  }
  return most;
}

std::optional<int> Typing::cost(const Overload& overload, std::span<const Use> inputs, Type generic) const {
  int total = 0;
  for (size_t i = 0; i < inputs.size(); ++i) {
    if (inputs[i].term == kAbsent) continue;
    const std::optional<int> inputCost = cost(inputs[i].term, substitute(overload.inputs[i], generic));
    if (!inputCost) return std::nullopt;
    total += *inputCost;
  }
  return total;
}

std::optional<Typing::Choice> Typing::choose(const NodeType& type, std::span<const Use> inputs,
                                             std::optional<Type> generic) const {
  std::optional<Choice> best;
  int bestCost = 0;
  const auto weigh = [&](const Overload& overload, Type candidate) {
    const std::optional<int> total = cost(overload, inputs, candidate);
    if (!total || (best && *total >= bestCost)) return;
    best = {&overload, candidate};
    bestCost = *total;
  };
  for (const Overload& overload : type.overloads) {
    if (!admits(type, overload, generic)) continue;
    weigh(overload, generic.value_or(kAny));
    for (size_t i = 0; !generic && i < inputs.size(); ++i) {
      if (inputs[i].term == kAbsent) continue;
      const std::optional<Type> candidate = candidateFor(overload.inputs[i], (*this)[inputs[i].term].type);
      if (candidate) weigh(overload, *candidate);
      if (candidate && candidate->untyped() != *candidate) weigh(overload, candidate->untyped());
    }
    if (best && bestCost == 0) break;
  }
  return best;
}

void Typing::reportMismatch(const NodeType& type, std::span<const Use> inputs, std::optional<Type> generic,
                            std::string_view spelling, Location location) {
  const auto admitted = [&](const Overload& overload) { return admits(type, overload, generic); };
  if (generic && std::none_of(type.overloads.begin(), type.overloads.end(), admitted)) {
    std::string hint;
    for (const Overload& overload : type.overloads)
      hint += concat(hint.empty() ? "it goes by " : " or ", withArticle(overload.inputs[0].item()));
    if (generic->isStruct() || generic->isVector()) hint += "; name one with 'field'";
    return reporter_.error(location, concat(quote(spelling), " cannot go by ", withArticle(*generic)), hint);
  }

  const bool single = std::count_if(type.overloads.begin(), type.overloads.end(), admitted) == 1;
  std::vector<Type> given;
  const size_t errors = reporter_.count();
  for (size_t i = 0; i < inputs.size(); ++i) {
    given.push_back(inputs[i].term == kAbsent ? Type() : (*this)[inputs[i].term].type);
    if (inputs[i].term == kAbsent) continue;
    const Type pattern = type.overloads[0].inputs[i];
    if (!generic && pattern == kAnyMap) generic = candidateFor(pattern, given.back());
    if (single && (!pattern.isGeneric() || generic)) {
      convert(inputs[i], substitute(pattern, generic.value_or(kAny)), type.inputs[i].name);
    } else if (expectValue(inputs[i]) && single && pattern.base() <= Type::Base::AnyMap &&
               !candidateFor(pattern, given.back())) {
      convert(inputs[i], pattern, type.inputs[i].name);
    }
  }
  if (reporter_.count() != errors) return;

  std::string hint;
  for (const Overload& overload : type.overloads)
    hint += (hint.empty() ? "it takes " : " or ") + listOfTypes(type, overload.inputs);
  if (hint.find('T') != std::string::npos) hint += ", where T is any one type";
  const bool joins =
      std::any_of(type.overloads.begin(), type.overloads.end(), [](const Overload& one) { return one.joins; });
  if (joins && std::find(given.begin(), given.end(), kText) != given.end()) hint = conversionHint({}, kText);
  if (joins && given[0].isList()) hint = "concat(a, b) joins lists";
  reporter_.error(location, concat(quote(spelling), " cannot take ", listOfTypes(type, given)), hint);
}

TermId Typing::convert(const Use& use, Type type, std::string_view port) {
  if (use.term == invalid() || !type.isValid()) return invalid();
  if (cost(use.term, type)) return converted(use.term, type);
  const Term& from = (*this)[use.term];
  if (from.kind == Kind::Literal &&
      (!from.json->items().empty() || from.json->is(Json::Kind::Array) || type.isVector() || type.isInstance())) {
    readLiteral(*from.json, type, reporter_);  // It can point at the very item.
  } else if (expectValue(use)) {
    const bool meantExpression = from.kind == Kind::Literal && from.type == kText;
    reporter_.error(
        use.item->location(), concat(quote(port), " needs ", withArticle(type), ", not ", withArticle(from.type)),
        meantExpression ? R"(an expression is written { "expr": "..." })" : conversionHint(from.type, type));
  }
  return invalid();
}

TermId Typing::converted(TermId term, Type type) {
  const Term from = (*this)[term];
  if (from.kind == Kind::Literal) {
    std::optional<Value> value = readLiteral(*from.json, type, reporter_);
    return value ? constant(std::move(*value), true) : invalid();
  }
  if (from.type == kInstance && type != kInstance) return constant(Value::defaultOf(type));
  if (from.type == kInt && type == kFloat) {
    if (from.kind != Kind::Constant) return add(Kind::ToFloat, kFloat, {&term, 1});
    return constant(static_cast<double>(graph_.constants[from.index].asInt()), from.isLiteral);
  }
  if (from.kind != Kind::OpenList)
    return from.type == type ? term : add(Kind::Component, type, {&term, 1});  // The bits stay.

  std::vector<TermId> items;
  items.reserve(from.operands.size);
  for (uint32_t i = 0; i < from.operands.size; ++i) {
    items.push_back(converted(graph_.operands[from.operands.first + i], type.item()));
  }
  const auto isConstant = [this](TermId item) { return (*this)[item].kind == Kind::Constant; };
  if (!std::all_of(items.begin(), items.end(), isConstant)) return add(Kind::List, type, items);
  std::vector<Value> values;
  values.reserve(items.size());
  for (const TermId item : items) values.push_back(graph_.constants[(*this)[item].index]);
  return constant(Value::list(type.item(), std::move(values)));
}

}  // namespace etho
