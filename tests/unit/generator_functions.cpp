// Generated functions: pure and exec, large and small. Their input `depth` ends any recursion.
#include "tests/unit/generator_functions.hpp"

#include "tests/unit/generator_flows.hpp"

namespace etho::test {
namespace {

constexpr int kMostCallsOfItself = 3;

FunctionPlan planFunction(const Draft& owner) {
  Random& random = owner.random;
  FunctionPlan function;
  function.name = concat(owner.behavior.name, "_f", owner.functions.size());
  function.isPure = random.percent(50);
  function.inputs = planVariables("a", 0, random.between(0, 3), random);
  function.outputs = planVariables("r", 0, function.isPure ? 1 : random.between(0, 2), random);
  if (function.isPure) {
    function.outputs[0].name = "value";
    if (random.percent(50)) function.outputs[0].type = kInt;
  }
  return function;
}

// What the statements of a function see as their behavior.
BehaviorPlan scopeOf(const FunctionPlan& function, const std::vector<VariablePlan>& locals, const Draft& owner) {
  BehaviorPlan scope = owner.behavior;
  scope.function = &function;
  scope.isTerse = scope.isTerse || owner.random.percent(40);
  if (function.isPure) scope.readOnly.swap(scope.variables);
  for (const auto* more : {&function.inputs, &locals})
    scope.variables.insert(scope.variables.end(), more->begin(), more->end());
  if (!function.isPure) scope.variables.insert(scope.variables.end(), function.outputs.begin(), function.outputs.end());
  return scope;
}

class FunctionWriter {
 public:
  FunctionWriter(FunctionPlan& function, const Draft& owner)
      : function_(function),
        random_(owner.random),
        isValue_(function.isPure && random_.percent(40)),
        locals_(planVariables("l", 0, isValue_ ? 0 : random_.between(0, 2), random_)),
        scope_(scopeOf(function, locals_, owner)),
        draft_{random_, owner.scene, scope_, owner.functions} {}

  std::string write() {
    const bool recurses = random_.percent(30);
    const bool conforms = draft_.scene.isLarge() || random_.percent(85);
    Manner manner = conforms ? scope_.manner : chooseManner(draft_.scene, random_);
    manner.freely &= ~kCauses;
    if (scope_.isActor) manner.guarded |= kCauses | kFans;
    flows_.beginFlow(manner);
    if (random_.percent(30)) terms_.addPureNode();

    std::string keys = isValue_ ? value(recurses) : body(recurses);
    function_.traits = draft_.used | (recurses && random_.percent(70) ? kHeavy : 0);
    if (covers(function_.traits, kWaits) && random_.percent(70)) function_.traits |= kTangles;
    function_.work = (flows_.work() + 1) * (recurses ? kMostCallsOfItself : 1);

    std::vector<std::string> inputs = {R"({"name": "depth", "type": "int", "default": 0})"};
    for (const VariablePlan& input : function_.inputs) {
      inputs.push_back(concat(R"({"name": ")", input.name, R"(", "type": ")", input.type.name(), R"(", "default": )",
                              literalOf(input.type, random_), "}"));
    }
    keys += function_.isPure ? R"(, "returns": )" + inQuotes(function_.outputs[0].type.name())
                             : R"(, "outputs": )" + typesOf(function_.outputs);
    return concat(inQuotes(function_.name), R"(: {"inputs": [)", commaSeparated(inputs), "], ", keys, R"(, "nodes": )",
                  draft_.writeNodes(), "}");
  }

 private:
  std::string result(bool recurses) {
    const Type type = function_.outputs[0].type;
    const std::string plain = terms_.expand(type == kInt ? "(sum * 5 + $T)" : "$T", type);
    if (!recurses) return concat(R"({"expr": ")", plain, R"("})");
    const std::string again = terms_.callOf(function_, "depth - 1", 1);
    const char* more = type == kInt || type == kFloat ? " + $T" : "";
    return concat(R"({"expr": "select(depth > 0, )", again, terms_.expand(more, type, 1), ", ", plain, R"x()"})x");
  }

  std::string value(bool recurses) { return R"("value": )" + result(recurses); }

  std::string body(bool recurses) {
    NodeDraft& call = draft_.add("On call");
    call.then = flows_.chainOf(random_.between(1, 4));
    if (function_.isPure) {
      const std::string returned = result(recurses);
      call.then.push_back(draft_.add("Return", concat(R"("with": {"value": )", returned, "}")).id);
    } else if (recurses) {
      const std::string again = flows_.callOf(function_, "depth - 1").id;
      call.then.insert(random_.percent(50) ? call.then.begin() : call.then.end(),
                       flows_.onlyIf("depth > 0", {again}).target);
    }
    std::vector<std::string> declared = draft_.declareCounters();
    if (function_.isPure) declared.emplace_back(R"("sum": {"type": "int"})");  // It may not change its caller's.
    return declareVariables(locals_, declared, random_);
  }

  FunctionPlan& function_;
  Random& random_;
  bool isValue_;
  std::vector<VariablePlan> locals_;
  BehaviorPlan scope_;
  Draft draft_;
  TermWriter terms_{draft_};
  FlowWriter flows_{draft_, terms_};
};

}  // namespace

std::string writeFunctions(Draft& owner) {
  std::vector<std::string> written;
  for (int left = owner.random.between(0, owner.behavior.isTerse ? 1 : 3); left > 0; --left) {
    FunctionPlan function = planFunction(owner);
    written.push_back(FunctionWriter(function, owner).write());
    owner.functions.push_back(std::move(function));
  }
  return R"("functions": )" + objectOf(written);
}

}  // namespace etho::test
