// Reads the parts of steps that name a host's node.
#include "e2e/host_steps.hpp"

#include <algorithm>
#include <utility>

#include "e2e/manifest.hpp"
#include "runtime/value/literal.hpp"

namespace etho {
namespace {

using Kind = Json::Kind;

std::vector<Output> inputsOf(const NodeType& type, const Overload& overload) {
  std::vector<Output> ports;
  ports.reserve(type.inputs.size());
  for (size_t i = 0; i < type.inputs.size(); ++i) ports.push_back({type.inputs[i].name, overload.inputs[i]});
  return ports;
}

size_t indexOf(const Json& member, std::span<const Output> ports) {
  const auto isNamed = [&](const Output& port) { return port.name == member.key().text; };
  return std::find_if(ports.begin(), ports.end(), isNamed) - ports.begin();
}

bool fit(std::span<const Json> given, std::span<const Output> ports) {
  Reporter unheard;
  const InstanceFinder anyone = [](const Name&, Type) { return Instance(); };
  return std::all_of(given.begin(), given.end(), [&](const Json& member) {
    const size_t port = indexOf(member, ports);
    return port < ports.size() && readLiteral(member, ports[port].type, unheard, anyone);
  });
}

}  // namespace

std::optional<MockStep> HostSteps::mock(const Fields& fields, const Json& node) const {
  const NodeType* type = find(&node, {"pure", "exec", "latent"}, "an event is sent, with a 'send' step");
  const auto when = fields.items("when", Kind::Object);
  const auto outputs = fields.items("result", Kind::Object);
  const std::optional<Instance> caller = instance(fields.optional("for"));
  MockStep mock;
  mock.times = fields.wholeNumber("times", 1);
  if (const Json* why = fields.optional("fail", Kind::Text)) mock.failure = why->text();
  if (type == nullptr) return std::nullopt;
  if (const Json* given = fields.optional("result"); given != nullptr && (type->isLatent || mock.failure)) {
    reporter_.error(given->key().location,
                    mock.failure ? "a mock that fails has no 'result'" : "the mock of a latent node has no 'result'",
                    mock.failure ? "" : "give it in the 'finish' step");
    return std::nullopt;
  }

  const auto add = [&](const Overload& overload) {
    mock.answers.push_back({pattern(*type, overload, when), result(*type, overload, outputs)});
    mock.answers.back().call.by = caller;
    if (type->isLatent) mock.answers.back().outputs.clear();
  };
  for (const Overload& overload : type->overloads) {
    if (fit(when, inputsOf(*type, overload)) && fit(outputs, outputsOf(*type, overload))) add(overload);
  }
  if (mock.answers.empty()) add(type->overloads.front());  // To report why it does not fit.
  return mock;
}

std::optional<FinishStep> HostSteps::finish(const Fields& fields, const Json& node) const {
  const NodeType* type = find(&node, {"latent"}, "only a latent node is finished");
  const auto outputs = fields.items("result", Kind::Object);
  const std::optional<Instance> caller = instance(fields.optional("for"));
  const bool late = fields.flag("late");
  const int64_t skip = fields.wholeNumber("skip", 0).value_or(0);
  if (type == nullptr) return std::nullopt;
  const Overload& only = type->overloads.front();
  FinishStep step{pattern(*type, only, {}), result(*type, only, outputs), late, skip};
  step.call.by = caller;
  return step;
}

std::optional<Answer> HostSteps::answer(const Fields& fields) const {
  const Json* node = fields.required("node");
  const NodeType* type = find(node, {"pure", "exec", "latent"}, "an event has no answer");
  if (type == nullptr) return std::nullopt;
  const Overload& overload =
      type->overloads[fields.wholeNumber("overload", 0, std::ssize(type->overloads) - 1).value_or(0)];
  Answer answer;
  answer.location = node->location();
  answer.call = pattern(*type, overload, fields.items("with", Kind::Object));
  answer.call.by = instance(fields.optional("by"));
  for (size_t i = 0; i < overload.inputs.size(); ++i) {
    if (!answer.call.inputs[i]) answer.call.inputs[i] = Value::defaultOf(overload.inputs[i]);
  }
  if (!type->isLatent) {
    answer.outputs = result(*type, overload, fields.items("result", Kind::Object));
  } else if (const Json* given = fields.optional("result")) {
    reporter_.error(given->key().location, "the answer of a latent node has no 'result'", "give it in a 'finish' step");
  }
  if (const Json* why = fields.optional("fail", Kind::Text)) answer.failure = why->text();
  answer.times = fields.wholeNumber("times", 1).value_or(1);
  return answer;
}

CallsCheck HostSteps::calls(const Json& list, bool cancelled) const {
  CallsCheck check{{}, cancelled};
  for (const Json& call : list.items()) {
    const Fields fields(call, "a call", {"node", "by", "with"}, reporter_);
    const Json* node = fields.required("node");
    const NodeType* type = cancelled ? find(node, {"latent"}, "only a latent node is cancelled")
                                     : find(node, {"exec", "latent"}, "'calls' lists exec and latent nodes only");
    const auto with = fields.items("with", Kind::Object);
    const std::optional<Instance> caller = instance(fields.optional("by"));
    if (type == nullptr) continue;
    check.calls.push_back(pattern(*type, type->overloads.front(), with));
    check.calls.back().by = caller;
  }
  return check;
}

const NodeType* HostSteps::find(const Json* name, std::initializer_list<std::string_view> kinds,
                                std::string_view rule) const {
  if (name == nullptr || !expectKind(*name, Kind::Text, "a node type", reporter_) || !names_.loaded()) return nullptr;
  const NodeType* type = nodes_.find(name->text());
  if (type == nullptr || !type->isHost()) {
    const std::string message = concat("the host has no node ", quote(name->text()));
    if (!nodes_.types().back().isHost()) {
      reporter_.error(name->location(), message, std::string(kHostHint));
      return nullptr;
    }
    reporter_.unknown(name->name(), message, [this](Suggestion& suggestion) {
      for (const NodeType& known : nodes_.types()) {
        if (known.isHost()) suggestion.consider(known.name);
      }
    });
    return nullptr;
  }
  if (std::find(kinds.begin(), kinds.end(), kindName(*type)) != kinds.end()) return type;
  reporter_.error(name->location(), concat(quote(type->name), " is of the kind ", quote(kindName(*type))),
                  std::string(rule));
  return nullptr;
}

std::optional<Instance> HostSteps::instance(const Json* name) const {
  if (name == nullptr || !expectKind(*name, Kind::Text, "an instance's name", reporter_)) return std::nullopt;
  return names_.instance(name->name());
}

CallPattern HostSteps::pattern(const NodeType& type, const Overload& overload, std::span<const Json> inputs) const {
  return {type.name, overload.inputs, std::nullopt,
          values(inputs, inputsOf(type, overload), concat(quote(type.name), " has no input "))};
}

std::vector<Value> HostSteps::result(const NodeType& type, const Overload& overload,
                                     std::span<const Json> outputs) const {
  const std::vector<Output> ports = outputsOf(type, overload);
  std::vector<Value> all;
  for (const std::optional<Value>& value : values(outputs, ports, concat(quote(type.name), " has no output ")))
    all.push_back(value.value_or(Value::defaultOf(ports[all.size()].type)));
  return all;
}

std::vector<std::optional<Value>> HostSteps::values(std::span<const Json> given, std::span<const Output> ports,
                                                    const std::string& missing) const {
  std::vector<std::optional<Value>> all(ports.size());
  for (const Json& member : given) {
    if (const size_t port = indexOf(member, ports); port < ports.size()) {
      all[port] = names_.value(ports[port].type, member);
      continue;
    }
    reporter_.unknown(member.key(), missing + quote(member.key().text), [&](Suggestion& suggestion) {
      for (const Output& port : ports) suggestion.consider(port.name);
    });
  }
  return all;
}

}  // namespace etho
