// The grammar of generated expressions. Only those marked kFails can fail.
#include "tests/unit/generator_terms.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

namespace etho::test {
namespace {

struct Production {
  char result;  // A letter, or V for either vector.
  int weight;
  std::string_view pattern;
  Traits traits = 0;
};

// clang-format off
constexpr Production kProductions[] = {
    {'T', 3, "select($b, $T, $T)"},
    {'T', 1, "select(length(#L) > 0, #L[$i % length(#L)], $T)"},
    {'T', 1, "[$T, $T][$i % 2]", kHeavy},
    {'T', 1, "select($!, #L[length(#L)], $T)", kFails},
    {'L', 3, "[$T]", kHeavy}, {'L', 3, "[$T, #T, #T]", kHeavy},

    {'i', 6, "($i + $i)"}, {'i', 4, "($i - $i)"}, {'i', 4, "($i * $i)"}, {'i', 1, "(-$i)"}, {'i', 1, "abs($i)"},
    {'i', 2, "min($i, $i)"}, {'i', 2, "max($i, $i)"}, {'i', 1, "clamp($i, $i, $i)"}, {'i', 2, "(#i * #i + #i)"},
    {'i', 2, "($i % 8)"}, {'i', 3, "($i % 7)"}, {'i', 1, "($i % -4)"}, {'i', 1, "($i % 1)"},
    {'i', 2, "div($i, 4)"}, {'i', 1, "div($i, 3)"}, {'i', 1, "div($i, -1)"}, {'i', 1, "div($i, $i % 9 + 1)"},
    {'i', 2, "select(#i == 0, 1, div($i, #i))"}, {'i', 2, "select(#i != 0, $i % #i, 2)"},
    {'i', 1, "floor(min(1e15, max(-1e15, $f)))"}, {'i', 1, "select(abs(#f) < 9e18, ceil(#f), 0)"},
    {'i', 1, "round(min(1e3, max(-1e3, $f)))"}, {'i', 2, "length($L)"}, {'i', 1, "length($t)"},
    {'i', 1, "($i % select($!, 0, 5))", kFails}, {'i', 1, "select($!, div(1, 0), $i)", kFails},
    {'i', 1, "round(select($!, 1e19, 2.5))", kFails},

    {'f', 6, "($f + $f)"}, {'f', 4, "($f - $f)"}, {'f', 4, "($f * $f)"}, {'f', 1, "($f / $f)"}, {'f', 1, "(-$f)"},
    {'f', 2, "($f / 4)"}, {'f', 1, "($f / 10)"}, {'f', 2, "($i / 3)"}, {'f', 2, "($i * 0.25 + $f)"},
    {'f', 1, "($f + 0)"}, {'f', 1, "($f * 1)"}, {'f', 1, "(0 * $f)"}, {'f', 2, "(#f * #f - #f)"},
    {'f', 2, "min($f, $f)"}, {'f', 2, "max($f, $f)"}, {'f', 1, "clamp($f, $f, $f)"}, {'f', 1, "abs($f)"},
    {'f', 1, "sqrt(abs($f))"}, {'f', 1, "sin($f)"}, {'f', 1, "cos($f)"}, {'f', 1, "pow(abs($f), 1.5)"},
    {'f', 1, "($f % 2.5)"}, {'f', 1, "lerp($f, $f, $f)"}, {'f', 1, "move_toward($f, $f, $f)"},
    {'f', 2, "$2.y"}, {'f', 2, "$3.z"}, {'f', 1, "$3.x"}, {'f', 1, "dot($3, $3)"}, {'f', 1, "length($2)"},
    {'f', 1, "distance($2, $2)"}, {'f', 1, "distance_squared($3, $3)"},
    {'f', 1, "vec2($f, div(1, select($!, 0, 1))).x", kFails},  // Its value is never needed.

    {'b', 5, "($i % 3 == 0)"}, {'b', 3, "($i % 8 < 5)"}, {'b', 2, "($i < $i)"}, {'b', 2, "($i >= $i)"},
    {'b', 2, "($f < $f)"}, {'b', 1, "($f <= $f)"}, {'b', 2, "($f > $i)"}, {'b', 1, "($f >= $f)"},
    {'b', 1, "($t < $t)"}, {'b', 2, "($T == $T)"}, {'b', 2, "($T != $T)"}, {'b', 1, "(#T == #T)"},
    {'b', 4, "($b and $b)"}, {'b', 4, "($b or $b)"}, {'b', 3, "(not $b)"}, {'b', 1, "(#b and $b or not #b and $b)"},
    {'b', 1, "(#i != 0 and 100 % #i < 2)"}, {'b', 1, "contains($L, $T)"}, {'b', 2, "exists($n)"},
    {'b', 1, "($! and floor(0.0 / 0) > 0 or $b)", kFails},

    {'t', 3, "($t + $t)", kHeavy}, {'t', 3, "to_text($T)", kHeavy}, {'t', 2, "($t + to_text($i % 100))", kHeavy},
    {'t', 1, "(#t + '-' + #t)", kHeavy},

    {'V', 3, "($T + $T)"}, {'V', 2, "($T - $T)"}, {'V', 2, "($T * $f)"}, {'V', 1, "($f * $T)"}, {'V', 1, "($T / 2)"},
    {'V', 1, "(-$T)"}, {'V', 1, "(#T * #T.x)"}, {'V', 1, "normalize($T)"}, {'V', 1, "lerp($T, $T, $f)"},
    {'V', 2, "move_toward($T, $T, $f)"},
    {'2', 4, "vec2($f, $f)"}, {'2', 3, "vec2(#2.y, #2.x)"}, {'2', 1, "vec2(#2.y + 1, #2.x * 0.5)"},
    {'3', 4, "vec3($f, $i, $f)"}, {'3', 3, "vec3(#3.z, #3.x, #3.y)"}, {'3', 2, "cross($3, $3)"},

    {'B', 3, "Body(at = $2, hits = $i)"}, {'B', 3, "Body($B, mass = $f)"}, {'B', 2, "Body(#B, hits = #B.hits + 1)"},
    {'B', 2, "$I.body"}, {'I', 3, "Item($I, count = $i)"}, {'I', 2, "Item(body = $B, name = slice($t, 0, 5))", kHeavy},
    {'I', 3, "map_get($S, $t, $I)"}, {'C', 3, "merge($C, $C)", kHeavy}, {'S', 3, "merge($S, $S)", kHeavy},
    {'i', 2, "$B.hits"}, {'i', 1, "$I.count"}, {'f', 2, "$B.mass"}, {'2', 2, "$B.at"}, {'t', 2, "$I.name"},
    {'i', 2, "map_get($C, $i % 7, $i)"}, {'i', 1, "select(contains(#C, #i), #C[#i], length($S))"},
    {'i', 1, "sum(values($C))", kHeavy}, {'i', 1, "select($!, $C[-1], $i)", kFails}, {'b', 1, "contains($S, $t)"},
};

constexpr Production kPureNodes[] = {
    {'T', 3, R"("Select", "in": {"condition": ~b, "a": ~T, "b": ~T})"},
    {'i', 3, R"("Add", "in": {"a": ~i, "b": ~i})"},
    {'i', 1, R"("Clamp", "in": {"value": ~i, "min": ~i, "max": ~i})"},
    {'i', 2, R"x("Div", "in": {"a": ~i, "b": {"expr": "select($!, 0, 3)"}})x", kFails},
    {'f', 3, R"("Multiply", "in": {"a": ~f, "b": ~f})"},
    {'b', 2, R"("And", "in": {"a": ~b, "b": ~b})"},
    {'b', 2, R"("Or", "in": {"a": ~b, "b": ~b})"},
    {'t', 3, R"("Add", "in": {"a": ~t, "b": ~t})", kHeavy},
    {'V', 3, R"("Lerp", "in": {"a": {"expr": "$T"}, "b": {"expr": "$T"}, "t": ~f})"},
};
// clang-format on

Type typeOf(char letter, Type generic) {
  if (letter == 'T' || letter == 'L') return letter == 'T' ? generic : generic.list();
  const DataTypes& data = dataTypes();
  return std::array{kBool, kInt, kFloat, kText, kVec2, kVec3, kInstance, data.body, data.item, data.counts, data.stock}
      [std::string_view("bift23nBICS").find(letter)];
}

bool isVariableType(Type type) { return std::ranges::count(variableTypes(), type) != 0; }

// A pattern that gives a `type`, and its generic type.
template <class Productions>
std::pair<std::string_view, Type> choose(const Productions& productions, Type type, Draft& draft) {
  const Type any = draft.random.among(variableTypes());
  const auto genericOf = [&](const Production& production) {
    if (production.result == 'L') return type.item();
    return production.result == 'T' || production.result == 'V' ? type : any;
  };
  const auto fits = [&](const Production& production) {
    if (production.result == 'L') return type.isList();
    return production.result == 'V' ? type.isVector() : typeOf(production.result, type) == type;
  };
  const Production& chosen = draft.random.weighted(productions, [&](const Production& production) {
    if (!fits(production) || !covers(draft.manner.freely, production.traits)) return 0;
    const bool needsList = production.pattern.find('L') != std::string_view::npos && production.pattern[0] != '"';
    return !needsList || isVariableType(genericOf(production).list()) ? production.weight : 0;
  });
  draft.used |= chosen.traits;
  return {chosen.pattern, genericOf(chosen)};
}

std::string valueOf(const NodeDraft& node) { return concat("@", node.id, ".value"); }

// Hides that a text is a state's name, which may be compared only with the names that it can have.
std::string anyText(std::string_view term) { return concat("select(true, ", term, ", '')"); }

}  // namespace

NodeDraft& Draft::add(std::string_view type, std::string_view keys) {
  const std::string id = concat("n", 1000 + nodes.size());
  return nodes.emplace_back(NodeDraft{id, concat(R"("type": )", inQuotes(type), keys.empty() ? "" : ", ", keys), {}});
}

std::string Draft::writeNodes() const {
  std::vector<std::string> written;
  written.reserve(nodes.size());
  for (const NodeDraft& node : nodes) {
    written.push_back(
        concat(inQuotes(node.id), ": {", node.keys, node.then.empty() ? "" : R"(, "then": )" + listOf(node.then), "}"));
  }
  return objectOf(written);
}

std::vector<std::string> Draft::declareCounters() const {
  std::vector<std::string> declared(counters);
  for (int i = 0; i < counters; ++i) declared[i] = concat("\"c", i, R"(": {"type": "int"})");
  return declared;
}

TermWriter::TermWriter(Draft& draft) : draft_(draft), random_(draft.random), doomsday_(random_.between(1, 12)) {
  ofBehavior_ = {{"id", kInt},
                 {"id", kInt},
                 {"age", kInt},
                 {"sum", kInt},
                 {"time()", kFloat},
                 {"(id * 0.125)", kFloat},
                 {"self()", kInstance},
                 {"peer", kInstance},
                 {"axis('move')", kFloat},
                 {concat("action_held('", random_.among(kActions), "')"), kBool},
                 {"key_held('a')", kBool}};
  for (const auto* variables :
       {&draft.behavior.variables, &draft.behavior.variables, &draft.behavior.readOnly, &draft.scene.globals}) {
    for (const VariablePlan& variable : *variables) ofBehavior_.push_back({variable.name, variable.type});
  }
  for (const auto* machines : {&draft.behavior.machines, &draft.scene.machines}) {
    for (const MachinePlan& machine : *machines) {
      ofBehavior_.push_back({concat("in_state('", machine.name, "', '", random_.among(machine.states), "')"), kBool});
      ofBehavior_.push_back({anyText(concat("current_state('", machine.name, "')")), kText});
      ofBehavior_.push_back({concat("time_in_state('", machine.name, "')"), kFloat});
      ofBehavior_.push_back(
          {concat("time_in_state('", machine.name, "', '", random_.among(machine.states), "')"), kFloat});
      if (!machine.regions.empty())
        ofBehavior_.push_back(
            {anyText(concat("current_state('", machine.name, "', '", random_.among(machine.regions), "')")), kText});
    }
  }
  if (draft.behavior.isNosy) addPublicVariables();
}

void TermWriter::addPublicVariables() {
  for (int left = 6; left > 0; --left) {
    const BehaviorPlan& actor = random_.among(draft_.scene.actors);
    const VariablePlan& variable = left % 2 == 0 ? actor.variables[0] : random_.among(actor.variables);
    if (!variable.isPublic) continue;
    const std::string other =
        concat("as(", random_.oneOf({"peer", "peer", "newest", "self()"}), ", '", actor.name, "')");
    const bool fails = random_.percent(10);
    const std::string condition = fails ? doom() : concat("exists(", other, ")");
    ofBehavior_.push_back(
        {concat("select(", condition, ", ", other, ".", variable.name, ", ", constant(variable.type), ")"),
         variable.type, fails ? kFails : 0});
  }
  const BehaviorPlan& crowd = random_.among(draft_.scene.actors);
  if (crowd.count < 100) ofBehavior_.push_back({concat("length(instances_of('", crowd.name, "'))"), kInt, kHeavy});
}

void TermWriter::offer(const NodeDraft& node, const std::vector<VariablePlan>& outputs, int chance) {
  for (const VariablePlan& output : outputs) {
    const std::string term = concat("@", node.id, ".", output.name);
    if (random_.percent(chance)) offer(output.type == kText ? anyText(term) : term, output.type);
  }
}

std::string TermWriter::callOf(const FunctionPlan& function, std::string_view levels, int depth) {
  std::string call = concat(function.name, "(", expand(levels, kInt, 0));
  for (const VariablePlan& input : function.inputs) {
    if (random_.percent(80)) call += concat(", ", input.name, " = ", expression(input.type, depth));
  }
  return call + ")";
}

// Only a behavior's own nodes let a function recurse, so that the work of calls does not multiply.
std::optional<std::string> TermWriter::anyCall(Type type, int depth) {
  for (const FunctionPlan& function : draft_.functions) {
    if (!function.isPure || function.outputs[0].type != type || !covers(draft_.manner.freely, function.traits))
      continue;
    if (!random_.percent(type == kInt ? 5 : 20)) continue;
    draft_.used |= function.traits;
    return callOf(function, draft_.behavior.function != nullptr ? "0" : "$i % 3", depth - 1);
  }
  return std::nullopt;
}

std::string TermWriter::expand(std::string_view pattern, Type generic, int depth) {
  std::string out;
  std::map<char, std::string> repeated;
  for (size_t at = 0; at < pattern.size(); ++at) {
    const char sign = pattern[at];
    if (sign != '$' && sign != '#' && sign != '~') {
      out += sign;
    } else if (const char letter = pattern[++at]; letter == '!') {
      out += doom();
    } else if (sign == '#') {
      if (!repeated.contains(letter)) repeated[letter] = expression(typeOf(letter, generic), depth - 1);
      out += repeated[letter];
    } else {
      out += sign == '$' ? expression(typeOf(letter, generic), depth) : input(typeOf(letter, generic), depth);
    }
  }
  return out;
}

std::string TermWriter::expandFor(const VariablePlan& variable, std::string_view pattern) {
  focus_ = &variable;
  std::string out = expand(pattern, variable.type);
  focus_ = nullptr;
  return out;
}

std::string TermWriter::expression(Type type, int depth) {
  if (depth <= 0 || random_.percent(type == kBool ? 10 : 30)) return leaf(type);
  if (std::optional<std::string> call = anyCall(type, depth)) return *call;
  const auto [pattern, generic] = choose(kProductions, type, draft_);
  return expand(pattern, generic, depth - 1);
}

std::string TermWriter::input(Type type, int depth) {
  if (!type.isList() && !type.isMap() && type.width() == 1 && random_.percent(10)) return literalOf(type, random_);
  if (type == kText && covers(draft_.manner.freely, kHeavy) && random_.percent(30)) {
    draft_.used |= kHeavy;
    return expand(R"({"text": "{$t}:{$T}"})", random_.among(variableTypes()), depth - 1);
  }
  const std::string term = expression(type, depth);
  const bool isWire = term[0] == '@' && std::count(term.begin(), term.end(), '.') == 1 && !term.ends_with(']');
  return isWire ? concat(R"({"from": )", inQuotes(term.substr(1)), "}") : concat(R"({"expr": )", inQuotes(term), "}");
}

std::string TermWriter::leaf(Type type) {
  if (focus_ != nullptr && focus_->type == type && random_.percent(50)) return focus_->name;
  std::optional<std::string> found;
  if (random_.percent(40)) found = leafAmong(ofFlow_, type);
  if (!found && random_.percent(20)) found = leafAmong(ofPureNodes_, type);
  if (!found && (type == kVec2.list() || random_.percent(80))) found = leafAmong(ofBehavior_, type);
  return found ? *found : constant(type);
}

std::optional<std::string> TermWriter::leafAmong(const std::vector<Leaf>& leaves, Type type) {
  const auto fits = [&](const Leaf& leaf) { return leaf.type == type && covers(draft_.manner.freely, leaf.traits); };
  if (std::none_of(leaves.begin(), leaves.end(), fits)) return std::nullopt;
  const Leaf& chosen = random_.weighted(leaves, [&](const Leaf& leaf) { return fits(leaf) ? 1 : 0; });
  draft_.used |= chosen.traits;
  return chosen.expression;
}

std::string TermWriter::constant(Type type) {
  // No expression spells a map.
  if (type.isMap()) return std::ranges::find(draft_.scene.globals, type, &VariablePlan::type)->name;
  if (type.isStruct())
    return concat(type.name(), "(", type.fields()[1].name, " = ", constant(type.fields()[1].type), ")");
  if (type.isList()) return Text{"[", constant(type.item()), ", ", constant(type.item()), "]"};
  if (type == kVec2) return Text{"vec2(", constant(kFloat), ", ", constant(kFloat), ")"};
  if (type == kVec3) return Text{"vec3(", constant(kFloat), ", 1, ", constant(kFloat), ")"};
  if (type == kText) return random_.oneOf({"''", "'a'", "'s1'", "'é'", "'it''s'"});
  if (type == kInstance) return "none";
  if (type == kInt && random_.percent(20))
    return random_.oneOf({"64", "1000003", "562949953421312", "9223372036854775807", "(-9223372036854775807 - 1)"});
  if (type == kFloat && random_.percent(8)) return random_.oneOf({"1e300", "5e-324", "(1.0 / 0)", "(0.0 / 0)"});
  const std::string literal = literalOf(type, random_);
  return literal[0] == '-' ? concat("(", literal, ")") : literal;
}

// All of a behavior's begin on one turn, so that errors compete to be the first.
std::string TermWriter::doom() {
  const int period = random_.oneOf({1, 5, 37, 100});
  return concat("(age >= ", doomsday_, " and id % ", period, " == ", random_.below(period), ")");
}

template <class Write>
void TermWriter::share(Type type, Write write) {
  const Traits usedBefore = std::exchange(draft_.used, 0);
  const std::string value = valueOf(write());
  (ofFlow_.empty() ? ofPureNodes_ : ofFlow_).push_back({value, type, std::exchange(draft_.used, usedBefore)});
}

void TermWriter::addPureNode() {
  const Type type = random_.percent(50) ? random_.oneOf({kInt, kBool, kFloat}) : random_.among(variableTypes());
  share(type, [&]() -> NodeDraft& {
    const auto [pattern, generic] = choose(kPureNodes, type, draft_);
    const size_t typeEnd = pattern.find('"', 1);
    const std::string keys = expand(pattern.substr(typeEnd + 3), generic, random_.between(1, 3));
    return draft_.add(pattern.substr(1, typeEnd - 1), keys);
  });
}

// Each floor reads the two below it, often on one side of a Select only. Written out, the top would be exponential;
// and a tall one is deeper than the compiler writes out.
void TermWriter::addTower() {
  const Type type = random_.percent(50) ? kInt : random_.among(variableTypes());
  const bool adds = type == kInt || type == kFloat || type.isVector();
  share(type, [&]() -> NodeDraft& {
    std::string lower = expression(type, 1);
    std::string upper = expression(type, 1);
    for (int floors = random_.oneOf({4, 7, 12, 55}); floors > 0; --floors) {
      const std::string inputs = concat(R"("a": {"expr": ")", upper, R"("}, "b": {"expr": ")", lower, R"("}})");
      const NodeDraft& floor = adds && random_.percent(60)
                                   ? draft_.add(random_.oneOf({"Add", "Subtract"}), R"("in": {)" + inputs)
                                   : draft_.add("Select", expand(R"("in": {"condition": ~b, )", kInt, 1) + inputs);
      lower = std::exchange(upper, valueOf(floor));
    }
    return draft_.nodes.back();
  });
}

}  // namespace etho::test
