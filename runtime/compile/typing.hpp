// Builds terms, and decides which types fit which ports (rule 2.1).
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/compile/graph.hpp"
#include "schema/expression.hpp"

namespace etho {

// A term, and the place where it is used.
struct Use {
  TermId term = kAbsent;
  const ExpressionItem* item = nullptr;
};

class Typing {
 public:
  struct Choice {
    const Overload* overload = nullptr;
    Type generic;
  };

  Typing(Graph& graph, Reporter& reporter);

  // The terms that follow are written in this node or rule.
  void setSite(uint32_t site) { site_ = site; }
  uint32_t site() const { return site_; }

  static constexpr TermId invalid() { return 0; }
  const Term& operator[](TermId term) const { return graph_.terms[term]; }

  TermId add(Term::Kind kind, Type type, std::span<const TermId> operands = {}, Subject subject = {},
             uint32_t index = 0);
  TermId constant(Value value, bool isLiteral = false);
  TermId literal(const Json& json);
  TermId list(std::span<const Use> items, const ExpressionItem& written);
  TermId component(const Use& vector, const ExpressionItem& written);
  TermId join(std::span<const Use> parts);
  TermId part(TermId whole, const Field& field) {
    return add(Term::Kind::Component, field.type, {&whole, 1}, {}, field.offset);
  }

  // The overload that needs the least converting. `generic` is T, if a setting has fixed it.
  std::optional<Choice> choose(const NodeType& type, std::span<const Use> inputs, std::optional<Type> generic) const;

  // Says why no overload fits. `spelling` is the node as the file writes it.
  void reportMismatch(const NodeType& type, std::span<const Use> inputs, std::optional<Type> generic,
                      std::string_view spelling, Location location);

  // The term as a value of the type, or an error. `port` names what needs it.
  TermId convert(const Use& use, Type type, std::string_view port);

 private:
  std::optional<int> cost(TermId term, Type type) const;
  std::optional<int> cost(const Overload& overload, std::span<const Use> inputs, Type generic) const;
  TermId converted(TermId term, Type type);
  bool expectValue(const Use& use);

  Graph& graph_;
  Reporter& reporter_;
  uint32_t site_ = 0;
};

}  // namespace etho
