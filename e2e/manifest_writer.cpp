// Writes a host's nodes as JSON: the manifest, and the step that would mock one.
#include <algorithm>

#include "e2e/json_output.hpp"
#include "e2e/manifest.hpp"
#include "e2e/testing.hpp"
#include "schema/format.hpp"

namespace etho {
namespace {

constexpr std::string_view kNoMock = " has no mock; add the step ";

void addPorts(const NodeType& type, JsonOutput& node) {
  if (type.overloads.empty()) return;
  const Overload& first = type.overloads.front();
  for (size_t i = 0; i < std::min(type.inputs.size(), first.inputs.size()); ++i) {
    JsonOutput port = {{"name", type.inputs[i].name}, {"type", first.inputs[i].name()}};
    if (const std::optional<Value>& fallback = type.inputs[i].fallback) port["default"] = literalOf(*fallback);
    node["inputs"].push_back(std::move(port));
  }
  for (const Output& output : outputsOf(type, first))
    node["outputs"].push_back({{"name", output.name}, {"type", output.type.name()}});
  if (type.kind != NodeKind::Pure) return;
  for (const Overload& overload : std::span(type.overloads).subspan(1)) {
    JsonOutput inputs = JsonOutput::array();
    for (const Type input : overload.inputs) inputs.push_back(input.name());
    node["overloads"].push_back({{"inputs", std::move(inputs)}, {"value", overload.result.name()}});
  }
}

JsonOutput touchesOf(const Touches& touches, const std::vector<std::string>& resources) {
  JsonOutput all = JsonOutput::object();
  for (const TouchKind& kind : kTouchKinds) {
    std::vector<std::string> names;
    for (size_t i = 0; i < resources.size(); ++i) {
      if ((touches.*kind.bits >> std::min<size_t>(i, 63) & 1U) != 0) names.push_back(resources[i]);
    }
    std::sort(names.begin(), names.end());
    if (!names.empty()) all[std::string(kind.key)] = names;
  }
  return all;
}

}  // namespace

std::string_view kindName(const NodeType& type) {
  if (type.isLatent) return "latent";
  if (type.kind == NodeKind::Event) return "event";
  return type.kind == NodeKind::Exec ? "exec" : "pure";
}

std::vector<Output> outputsOf(const NodeType& type, const Overload& overload) {
  return type.kind == NodeKind::Pure ? std::vector<Output>{{"value", overload.result}} : type.outputs;
}

std::string missingMock(std::string_view node, std::span<const Output> results) {
  JsonOutput step = {{"mock", node}};
  for (const Output& output : results) step["result"][output.name] = literalOf(Value::defaultOf(output.type));
  return concat(quote(node), kNoMock, oneLine(step));
}

bool isMissingMock(const Error& error) {
  return error.code == ErrorCode::HostError && error.message.find(kNoMock) != std::string::npos;
}

std::string toManifest(const Registry& nodes) {
  std::vector<std::string> types;
  for (const Type type : nodes.hostTypes()) types.push_back(type.name());
  std::sort(types.begin(), types.end());

  JsonOutput list = JsonOutput::array();
  for (const NodeType& type : nodes.types()) {
    if (!type.isHost()) continue;
    JsonOutput node = {{"name", type.name}, {"kind", kindName(type)}, {"help", type.help}};
    addPorts(type, node);
    if (type.traits->touches.declared) node["touches"] = touchesOf(type.traits->touches, nodes.resources());
    list.push_back(std::move(node));
  }
  return layOut({{"etho", kFormatVersion}, {"types", types}, {"nodes", std::move(list)}});
}

}  // namespace etho
