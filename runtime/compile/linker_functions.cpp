// The functions that behaviors declare. Each becomes a type of node, and so is called like any other.
#include "runtime/api/lowering.hpp"
#include "runtime/compile/linker.hpp"
#include "runtime/value/literal.hpp"

namespace etho {

VariableId Linker::declareIn(Function& function, const VariableDocument& document) {
  const Type type = this->type(document.type);
  Variable variable{std::string(document.name.text), type, defaultOf(type), current_, {}};
  if (document.value != nullptr)
    variable.initial = readLiteral(*document.value, type, reporter_).value_or(variable.initial);
  const VariableId id = program_.variables.add(std::move(variable));
  if (!function.variables.try_emplace(std::string(document.name.text), id).second && function.document->valid) {
    reporter_.error(document.name.location, concat("the function already has an input, an output or a variable named ",
                                                   quote(document.name.text)));
  }
  return id;
}

void Linker::declareFunction(const FunctionDocument& document) {
  const Reporter::InFunction within(reporter_, document.name.text);
  const size_t errors = reporter_.count();
  const auto graph = static_cast<uint32_t>(project_.behaviors.size() + functions_.size());
  Function& function = functions_.emplace_back();
  function.document = &document;
  function.owner = current_;
  for (const VariableDocument& input : document.inputs) function.inputs.push_back(declareIn(function, input));
  for (const VariableDocument& output : document.outputs) function.outputs.push_back(declareIn(function, output));
  for (const VariableDocument& variable : document.variables) declareIn(function, variable);

  const std::string name(document.name.text);
  if (structMaker(name) != nullptr)
    reporter_.error(document.name.location, concat("there is already a struct named ", quote(name)));
  functionsByName_[name].push_back(&function);

  NodeDeclaration node = document.isPure ? declaredNodes_.pure(name, "") : declaredNodes_.exec(name, "");
  node.callsFunction(graph);
  function.type = &declaredNodes_.types().back();
  if (!document.valid || reporter_.count() != errors) return;  // With no overload, no call of it is judged.

  std::vector<Type> inputs;
  for (size_t i = 0; i < function.inputs.size(); ++i) {
    const Variable& input = program_.variables[function.inputs[i]];
    node.input(input.name, input.type);
    if (document.inputs[i].value != nullptr) node.byDefault(input.initial);
    inputs.push_back(input.type);
  }
  if (document.isPure) {
    node.value(inputs, program_.variables[function.outputs[0]].type, {});
    return;
  }
  for (const VariableId output : function.outputs)
    node.output(program_.variables[output].name, program_.variables[output].type);
  node.lower([](FlowLowering& caller) { caller.call(); });
}

const NodeType* Linker::declaredNode(const Name& name) {
  const auto named = functionsByName_.find(name.text);
  if (named == functionsByName_.end()) return structMaker(name.text);

  // They are in the order of their behaviors.
  const std::vector<const Function*>& all = named->second;
  const auto own =
      std::partition_point(all.begin(), all.end(), [&](const Function* one) { return one->owner < current_; });
  if (own != all.end() && (*own)->owner == current_) return (*own)->type;

  const Function* found = nullptr;
  for (const Function* function : all) {
    if (!sees(behaviors_, function->owner)) continue;
    if (found == nullptr) {
      found = function;
      continue;
    }
    reporter_.error(name.location,
                    concat("the behaviors ", quote(program_.behaviors[found->owner].name), " and ",
                           quote(program_.behaviors[function->owner].name), " both have a function ", quote(name.text)),
                    "rename one of them");
    break;
  }
  return found != nullptr ? found->type : structMaker(name.text);
}

void Linker::suggestDeclaredNodes(Suggestion& suggestion) {
  for (const auto& [name, id] : structsByName_) {
    if (sees(structSight_, id)) suggestion.consider(name);
  }
  for (const Function& function : functions_) {
    if (sees(behaviors_, function.owner)) suggestion.consider(function.document->name.text);
  }
}

}  // namespace etho
