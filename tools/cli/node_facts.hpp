// A node type in the words that the reference, its JSON and the JSON Schemas share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "e2e/manifest.hpp"
#include "runtime/api/node_type.hpp"

namespace etho::cli {

// Each type that some overload takes for the input, once.
std::vector<Type> acceptedTypes(const NodeType& type, size_t input);

// What an input that is settled at load must be: "a machine's name". Empty for any other input.
std::string_view settingMeaning(Setting setting);

// The input's default as a graph would write it, or what leaving it out means. Empty if it is required.
std::string defaultText(const Input& input);

// "bool; default false"
std::string describeInput(const NodeType& type, size_t input);

// The type of an output or a value, with T spelt out where no input shows what it is.
std::string describeOutput(const NodeType& type, Type output);

// Ports that differ from node to node: "the event's parameters".
std::string_view describePorts(PortSource source);

// How an expression calls a pure node, for each overload: "add(a: int, b: int) -> int".
std::vector<std::string> signatures(const NodeType& type);

inline bool hasThen(const NodeType& type) { return type.kind != NodeKind::Pure && !type.breaks && !type.returns; }

}  // namespace etho::cli
