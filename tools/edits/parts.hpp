// Finds behaviors, graphs, nodes and states in a file's tree, which may have any error of the language.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "schema/text.hpp"
#include "tools/text/refusal.hpp"
#include "tools/text/source_tree.hpp"

namespace etho::tools {

// Where new keys go.
inline constexpr auto kBehaviorKeys =
    std::to_array<std::string_view>({"$schema", "etho", "name", "comment", "uses", "renamed", "structs", "variables",
                                     "events", "machines", "transitions", "functions", "nodes", "editor"});
inline constexpr auto kNodeKeys =
    std::to_array<std::string_view>({"comment", "type", "in", "with", "out", "else", "then"});
inline constexpr auto kRuleKeys = std::to_array<std::string_view>(
    {"comment", "from", "except", "to", "on", "key", "action", "buffer", "when", "after", "for", "restart", "then"});
inline constexpr auto kStateKeys =
    std::to_array<std::string_view>({"comment", "scope", "clock", "start", "history", "states", "regions"});

// The file's own, if it is no scene, and then those written in place.
std::vector<SourceValue*> behaviorsIn(SourceValue& file);
SourceValue& behaviorNamed(SourceValue& file, std::string_view name);

inline bool isGlobal(const SourceValue& declaration) { return declaration["scope"].text() == "global"; }

// Adding a key to the file or to the behavior moves what this points to.
struct GraphSource {
  static GraphSource find(SourceValue& file, std::string_view id);

  SourceValue& holder() const { return function != nullptr ? *function : *behavior; }
  std::string functionName() const { return function != nullptr ? function->name() : ""; }
  std::string id() const;

  // A node, or a rule by the name that errors give it.
  SourceValue& node(std::string_view id) const;

  SourceValue* behavior = nullptr;
  SourceValue* function = nullptr;
};

// The behavior's own, and then its functions'.
std::vector<GraphSource> graphsOf(SourceValue& behavior);

struct RuleId {
  static std::optional<RuleId> of(std::string_view node);

  std::string machine;
  size_t index = 0;
};

// A state is a text in a list, or a member of an object.
struct StateSource {
  Token& name() const { return value->isText() && value->key.written.empty() ? value->token : value->key; }

  SourceValue* value = nullptr;
  SourceValue* parent = nullptr;  // A state, or the machine.
};

// "regions" or "states".
std::string_view childrenKey(const SourceValue& parent);

// Parents first.
std::vector<StateSource> statesIn(SourceValue& parent);
std::optional<StateSource> findState(SourceValue& machine, std::string_view name);

// Each throws a Refusal that says what such a name may hold. `what` is "a variable" or the like.
void requireIdentifier(std::string_view name, std::string_view what);
void requireName(std::string_view name, std::string_view what);

}  // namespace etho::tools
