// Turns expressions, and the inputs of nodes, into typed terms.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "runtime/api/registry.hpp"
#include "runtime/compile/linker.hpp"
#include "runtime/compile/typing.hpp"

namespace etho {

// What each part of the checker needs at hand.
struct CheckContext {
  std::optional<NodeId> findNode(std::string_view id) const {
    const auto found = nodesById.find(id);
    return found != nodesById.end() ? std::optional(found->second) : std::nullopt;
  }
  // What the files declare comes first, so that a later standard node cannot change what a graph means.
  const NodeType* findType(const Name& name) const {
    const NodeType* declared = linker.declaredNode(name);
    return declared != nullptr ? declared : registry.find(name.text);
  }
  void reportUnknownNode(const Name& id) const;
  void reportUnknownType(const Name& name, std::string_view what, bool asFunction) const;

  const Registry& registry;
  Program& program;
  Linker& linker;
  Reporter& reporter;
  Graph& graph;
  std::unordered_map<std::string_view, NodeId> nodesById;
};

std::optional<size_t> findInput(const NodeType& type, const Name& name, Reporter& reporter);

class TermChecker {
 public:
  // What a node's inputs came to.
  struct Application {
    Subject subject;
    Typing::Choice choice;  // Without an overload after an error.
    std::vector<TermId> inputs;
    const NodeType* type = nullptr;
  };

  explicit TermChecker(CheckContext& context) : context_(context), typing_(context.graph, context.reporter) {}

  Typing& typing() { return typing_; }

  // The nodes that it reads must have been checked, as far as their outputs' types depend on that.
  Use evaluate(std::span<const ExpressionItem> expression);

  // Like evaluate(), for a rule's `when`. `event` is what @event stands for; it is empty after an error.
  Use evaluateCondition(std::span<const ExpressionItem> expression, bool hasEvent, std::optional<EventId> event);

  // Looks up what a setting names.
  bool lookUpSetting(Setting setting, const Name& written, Subject& subject);

  // `inputs` has an entry for each of the type's. The result is good until the next call.
  const Application& apply(const NodeType& type, std::span<Use> inputs, std::string_view spelling, Location location,
                           const Subject& known = {});
  TermId pureTerm(const Application& application);

 private:
  TermId evaluateItem(const ExpressionItem& item, std::span<Use> operands);
  TermId call(const ExpressionItem& item, std::span<Use> arguments);
  TermId output(const ExpressionItem& item);
  TermId member(const Use& owner, const ExpressionItem& item);
  bool arrange(const NodeType& type, const ExpressionItem& call, std::span<const Use> arguments,
               std::vector<Use>& inputs);
  bool lookUpVariable(Setting setting, const Name& path, Subject& subject);
  bool takeVariable(Setting setting, const Name& path, VariableId variable, Type type, Subject& subject);
  bool followFields(const Name& path, size_t first, Type& type, uint16_t& offset);
  TermId portOf(NodeId id, const Name& port, Location place);
  TermId eventParameter(const ExpressionItem& item);
  bool settle(const Input& input, Use& use, Subject& subject);
  bool checkLiteral(const Input& input, TermId term, const Use& use, Subject subject);

  CheckContext& context_;
  Typing typing_;
  std::vector<Use> stack_;
  Application application_;
  std::unordered_map<const char*, const NodeType*> operators_;
  bool hasEvent_ = false;
  std::optional<EventId> event_;
  std::vector<NodeId> rulesBefore_;
};

}  // namespace etho
